import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { type Figure, summarize } from './figure';
import { describeHardware, formatReport, type Report } from './report';
import { Round, type Settings, SYSTEM_NAMES } from './round';
import { SCENARIOS, type ScenarioName } from './scenarios';

const ALL = Object.keys(SCENARIOS) as ScenarioName[];

function parseRounds(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}

const command = new Command('npm run bench --')
  .description('Measures Reprise as shipped. Exits with 1 if a measurement fails, as when an event is lost.')
  .addArgument(new Argument('[scenarios...]').choices([...ALL, 'all']).default(['throughput', 'latency']))
  .option('--rounds <n>', 'repeat, and report the median and the range', parseRounds, 1)
  .option('--quick', 'a few seconds for each measurement')
  .option(
    '--case <names...>',
    'run only these cases, such as `uploads` of `neighbours`, `github` of `throughput` or `month` of `history`',
  )
  .option('--against <checkout>', 'for `intake`: take turns with another checkout, which must be built')
  .option('--json', 'print the report as JSON')
  .option('--profile <dir>', "write Reprise's CPU profiles there, in a folder for each measurement")
  .addOption(
    new Option('--only <system>', 'where two are compared, run one').choices(Object.keys(SYSTEM_NAMES)),
  )
  .parse();

const [chosen] = command.processedArgs as [(ScenarioName | 'all')[]];
const { rounds, json, ...options } = command.opts<
  Omit<Settings, 'signal'> & { rounds: number; json?: true }
>();

const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => interruption.abort(new Error('Interrupted.')));
}

async function run(name: ScenarioName): Promise<Report['scenarios'][number]> {
  const figures: Figure[] = [];
  try {
    for (let number = 1; number <= rounds; number++) {
      const round = new Round(number, { ...options, signal: interruption.signal });
      for await (const figure of SCENARIOS[name](round)) figures.push(figure);
    }
    return { name, figures: summarize(figures) };
  } catch (error) {
    return { name, figures: summarize(figures), error: (error as Error).message };
  }
}

const report: Report = { hardware: describeHardware(), quick: options.quick ?? false, rounds, scenarios: [] };
for (const name of chosen.includes('all') ? ALL : (chosen as ScenarioName[]))
  report.scenarios.push(await run(name));
if (options.case && report.scenarios.every(({ figures, error }) => figures.length === 0 && !error))
  command.error(`error: these scenarios have no case called ${options.case.join(' or ')}`);

// A measurement that failed may have left timers behind, so the exit is explicit.
process.stdout.write(`${json ? JSON.stringify(report, null, 2) : formatReport(report)}\n`, () =>
  process.exit(report.scenarios.some(({ error }) => error !== undefined) ? 1 : 0),
);

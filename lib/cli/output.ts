export interface OutputOptions {
  json?: boolean;
}

/** The result goes to standard output: bare JSON for a script, or `text` for a person. */
export function printResult({ json }: OutputOptions, result: unknown, text: string): void {
  process.stdout.write(`${json ? JSON.stringify(result) : text}\n`);
}

/** Progress and warnings go to standard error, so that they never mix with a result. */
export function printNotice(text: string): void {
  process.stderr.write(`${text}\n`);
}

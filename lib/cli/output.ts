export interface OutputOptions {
  json?: boolean;
}

/** What a terminal would obey, or would use to reorder or break a line. The line feed is left to the caller. */
const ACTIVE_CHARACTERS = /(?!\n)[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Spells them as JSON does, so JSON keeps its meaning. */
export function inert(text: string): string {
  return text.replace(
    ACTIVE_CHARACTERS,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** For outside text within a line of ours. */
export function oneLine(text: string): string {
  return inert(text).replaceAll('\n', '\\n');
}

/** The result goes to standard output: bare JSON for a script, or `text` for a person. */
export function printResult({ json }: OutputOptions, result: unknown, text: string): void {
  process.stdout.write(`${inert(json ? JSON.stringify(result) : text)}\n`);
}

/** For a result that comes in parts. It keeps to the reader's pace, and gives false once the reader has gone. */
export function printPart(text: string): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(inert(text), (error) => resolve(!error)));
}

/** Progress and warnings go to standard error, so that they never mix with a result. */
export function printNotice(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

/** A reader such as `head` may leave early, and that is no failure. A full disk is one. */
export function watchOutput(): void {
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE') return;
    printNotice(`error: The result could not be written: ${message}`);
    process.exitCode = 1;
  });
}

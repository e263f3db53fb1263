/** What a form holds, by field name. */
export class FormValues {
  constructor(private readonly data: FormData) {}

  /** As typed, for passwords and code. */
  exact(name: string): string {
    const value = this.data.get(name);
    return typeof value === 'string' ? value : '';
  }

  text(name: string): string {
    return this.exact(name).trim();
  }

  optional(name: string): string | undefined {
    return this.text(name) || undefined;
  }

  number(name: string): number | undefined {
    return this.text(name) ? Number(this.text(name)) : undefined;
  }

  /** A `datetime-local` control's value, read as UTC. */
  instant(name: string): string | undefined {
    return this.text(name) ? new Date(`${this.text(name)}Z`).toISOString() : undefined;
  }

  checked(name: string): boolean {
    return this.data.has(name);
  }

  /** The values of all controls with this name, such as ticked checkboxes. */
  all(name: string): string[] {
    return this.data.getAll(name).filter((value) => typeof value === 'string');
  }

  /** One control's text, split at commas and line ends. */
  list(name: string): string[] {
    return splitList(this.exact(name));
  }
}

export function splitList(text: string): string[] {
  return text.split(/[,\n]/).flatMap((item) => item.trim() || []);
}

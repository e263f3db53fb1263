/** How a provider with no scheme of its own signs. */
export interface HmacSettings {
  header: string;
  /** Text before the signature in that header, such as `sha256=`. */
  prefix: string;
  algorithm: 'sha1' | 'sha256' | 'sha512';
  encoding: 'hex' | 'base64';
  key_encoding: 'utf8' | 'hex' | 'base64';
  /** The signed string, with `{body}`, `{timestamp}`, `{id}` and `{url}` as placeholders. */
  template: string;
  timestamp_header?: string;
  timestamp_unit: 'seconds' | 'milliseconds';
  id_header?: string;
  type_header?: string;
}

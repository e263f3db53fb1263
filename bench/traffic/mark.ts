/** Which event a body belongs to. It opens the body, at a fixed width, so the receiver parses no JSON. */
export interface Mark {
  batch: number;
  index: number;
}

export function writeMark({ batch, index }: Mark): string {
  return `{"bench":"${String(batch).padStart(3, '0')}-${String(index).padStart(8, '0')}",`;
}

export const MARK_BYTES = writeMark({ batch: 0, index: 0 }).length;

const MARK = /^\{"bench":"(\d{3})-(\d{8})",$/;

export function readMark(body: Buffer): Mark | null {
  const found = MARK.exec(body.toString('latin1', 0, MARK_BYTES));
  return found && { batch: Number(found[1]), index: Number(found[2]) };
}

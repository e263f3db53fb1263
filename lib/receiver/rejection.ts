/**
 * Throw this for an event that no retry can help. The transaction is rolled back, and Reprise keeps the
 * delivery as a dead letter under `failureClass`.
 */
export class Rejection extends Error {
  override readonly name = 'Rejection';

  constructor(readonly failureClass: string) {
    super(`The event was rejected: ${failureClass}.`);
    if (!/^[\w.:/-]{1,100}$/.test(failureClass)) {
      throw new TypeError('A failure class is 1 to 100 letters, digits or _.:/-, such as schema_mismatch.');
    }
  }
}

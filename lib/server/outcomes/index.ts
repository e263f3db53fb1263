export { annotateDeadLetter, closeDeadLetter, getDeadLetter, listDeadLetters } from './dead-letters';
export { reportOutcome, reportOutcomes } from './report-outcome';

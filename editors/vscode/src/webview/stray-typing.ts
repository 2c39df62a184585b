// Words that reach no field are not commands. Their letters are no keys, and a chord after them was meant to send them.

const PAUSE_MS = 1000;

let until = 0;

export function isAmidStrayTyping(key: KeyboardEvent): boolean {
  return key.timeStamp < until;
}

/** `isBound` says that the key alone would do something on this page. */
export function followTyping(key: KeyboardEvent, isBound: boolean): void {
  const isLetter = /^\S$/u.test(key.key) && !key.ctrlKey && !key.metaKey;
  if (key.target instanceof HTMLTextAreaElement) until = 0;
  else if (isLetter && (!isBound || isAmidStrayTyping(key))) until = key.timeStamp + PAUSE_MS;
}

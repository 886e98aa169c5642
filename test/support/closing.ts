const opened = [];

/** Has a database or the like closed when the file's tests have ended. */
export function closedAfterFile(thing) {
  opened.push(thing);
  return thing;
}

export function closeAll() {
  for (const thing of opened.splice(0)) thing.close();
}

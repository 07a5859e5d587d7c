// The ctx that execute and the async functions get, and the end of their run.
'use strict';

const host = require('./host');
const later = require('./later');
const { standIn } = require('./secret');

const MAX_STORED_LENGTH = 1 << 20;
const { run } = host.task;

// The entities are loaded only by a script that uses them, which keeps a plain tool quick.
function withEntities(name) {
  require('./entities');
  return require(name);
}
const references = () => withEntities('./references');

function settings() {
  const values = { ...run.settings.values };
  for (const key of run.settings.secrets ?? []) values[key] = standIn(key);
  for (const [key, reason] of Object.entries(run.settings.unsupported)) {
    Object.defineProperty(values, key, { get() { throw new Error(reason); } });
  }
  return Object.freeze(values);
}

// What earlier functions of the chain stored, as it is on disk.
const inherited = new Map(run.stored ?? []);
// What this run stores. Entities stay objects until the end, since a new issue has no id yet.
const stored = new Map();

function checkStoredLength() {
  let length = 0;
  for (const [key, value] of new Map([...inherited, ...stored])) {
    length += key.length + (typeof value === 'string' ? value.length : 0);
  }
  if (length > MAX_STORED_LENGTH) throw new Error(`ctx.store holds ${length} characters, and the limit is ${MAX_STORED_LENGTH}.`);
}

function storedForDisk() {
  const all = new Map(inherited);
  for (const [key, value] of stored) all.set(key, references().encode(value));
  return [...all];
}

function commit() {
  const job = later.scheduled();
  if (job) checkStoredLength();
  host.atEnd.check?.();
  host.atEnd.send?.();
  const properties = host.atEnd.properties?.();
  if (job || properties) host.ask('keep', { job: job && { ...job, stored: storedForDisk() }, properties });
}

exports.open = (tool) => {
  later.offer(Object.keys(tool.asyncFunctions ?? {}));
  const ctx = {
    arguments: run.arguments,
    settings: settings(),
    response: run.response && new (require('./http').Response)(run.response),
    get currentUser() { return require('./entities').User.current; },
    get globalStorage() { return withEntities('./extensions').globalStorage; },
    invokeAsync(name, delay, deduplicationKey) { later.invoke(name, delay ?? 0, deduplicationKey); },
    store(key, value) {
      if (!references().isStorable(value ?? null)) {
        throw new Error('ctx.store keeps a string, number, boolean, null, issue, project, user or article. '
          + 'Use JSON.stringify for anything else.');
      }
      stored.set(String(key), value ?? null);
    },
    load(key) {
      return stored.has(String(key)) ? stored.get(String(key)) : references().decode(inherited.get(String(key)));
    },
  };
  return { ctx, commit };
};

// The ctx that execute and the async functions get, and the end of their run.
'use strict';

const host = require('./host');

const MAX_STORED_LENGTH = 1 << 20;
const { run } = host.task;

// These are loaded only by a script that uses them, which keeps a plain tool quick.
const references = () => require('./references');
const extensions = () => require('./extensions');

function settings() {
  const values = { ...run.settings.values };
  for (const [key, reason] of Object.entries(run.settings.unsupported)) {
    Object.defineProperty(values, key, { get() { throw new Error(reason); } });
  }
  return Object.freeze(values);
}

function checkJob(tool, name, delay) {
  const names = Object.keys(tool.asyncFunctions ?? {});
  if (!names.includes(name)) throw new Error(`ctx.invokeAsync: aiTool.asyncFunctions has no function ${name}. It has: ${names.join(', ') || 'none'}.`);
  if (typeof delay !== 'number' || !(delay >= 0 && delay <= run.maxDelay)) {
    throw new Error(`ctx.invokeAsync: the delay must be a number of milliseconds from 0 to ${run.maxDelay} (${run.maxDelay / 86400000} days).`);
  }
  if (run.hops >= run.maxHops) throw new Error(`ctx.invokeAsync: a chain may have at most ${run.maxHops} async functions.`);
}

exports.open = (tool) => {
  // Entities stay objects until the end, since a new issue has no id before it is sent.
  const stored = new Map();
  const inherited = new Map(run.stored ?? []);
  let job;

  const ctx = {
    arguments: run.arguments,
    settings: settings(),
    get currentUser() { return require('./user').User.current; },
    get globalStorage() { return extensions().globalStorage; },
    invokeAsync(name, delay, deduplicationKey) {
      checkJob(tool, name, delay ?? 0);
      if (job) throw new Error('ctx.invokeAsync: one run may schedule one async function. Schedule the next from that one.');
      job = { function: name, delay: Math.round(delay ?? 0), key: String(deduplicationKey ?? '') };
    },
    store(key, value) {
      if (!references().isStorable(value ?? null)) {
        throw new Error('ctx.store keeps a string, number, boolean, null, issue, project, user or article. Use JSON.stringify for anything else.');
      }
      stored.set(String(key), value ?? null);
    },
    load: (key) => (stored.has(String(key)) ? stored.get(String(key)) : references().decode(inherited.get(String(key)))),
  };

  function commit() {
    let length = 0;
    for (const [key, value] of new Map([...inherited, ...stored])) length += key.length + (typeof value === 'string' ? value.length : 0);
    if (job && length > MAX_STORED_LENGTH) throw new Error(`ctx.store holds ${length} characters, and the limit is ${MAX_STORED_LENGTH}.`);
    host.atEnd.check?.();
    host.atEnd.send?.();
    const properties = host.atEnd.properties?.();
    if (job) job.stored = [...new Map([...inherited, ...[...stored].map(([key, value]) => [key, references().encode(value)])])];
    if (job || properties) host.ask('keep', { job, properties });
  }
  return { ctx, commit };
};

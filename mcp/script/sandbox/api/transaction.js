// Backlog has no transactions, so writes wait here, and reads see them.
'use strict';

const host = require('./host');

const pending = new Set();
const changeable = new Set();
// What was read before one of these counts rose may be out of date.
let sends = 0;
let directWrites = 0;
let isQuiet = false;
// Set when a failed send took along changes that the script had not asked about.
let loss;

// An issue or article as Backlog gave it, with the script's changes on top.
// A subclass gives blank() and title for a new one, and the writes: creation() and updates().
class Record {
  changes = new Map();
  // The entity that shows this record.
  entity;
  // What stands for a new record in the other writes of its send.
  placeholder;
  #view;
  #asOf = directWrites;

  // ref is the key or id that method looks it up by. A new record has none.
  constructor(method, projectId, ref, view) {
    this.method = method;
    this.projectId = projectId;
    this.ref = ref;
    this.#view = view;
  }

  blank() { return {}; }
  get title() { return ''; }
  get isNew() { return this.ref === undefined; }
  get label() { return this.isNew ? `the new ${this.method} "${this.title}"` : this.ref; }
  get isCurrent() { return this.#view !== undefined && this.#asOf === directWrites; }

  get view() {
    if (this.isNew) this.#view ??= this.blank();
    else if (!this.isCurrent) this.reload();
    return this.#view;
  }

  reload() {
    const view = host.query(this.method, { name: this.ref });
    if (!view) throw new Error(`The ${this.method} ${this.ref} is no longer there.`);
    this.#take(view);
  }

  #take(view) {
    this.#view = view;
    this.#asOf = directWrites;
  }

  // Takes a view that came with a list, unless the script has already seen a current one.
  offer(view) {
    if (!this.isCurrent) this.#take(view);
  }

  // Asks first, so that a change that is not allowed fails at its own line.
  touch() {
    this.#checkAlive();
    if (!changeable.has(this.projectId)) host.query('mayChange', { projectId: this.projectId });
    changeable.add(this.projectId);
    pending.add(this);
  }

  // Returns ref, which for a new record means sending now.
  sentRef() {
    if (this.isNew && isQuiet) return `(new ${this.method})`;
    if (this.isNew && pending.has(this)) exports.send((write) => write.record === this);
    this.#checkAlive();
    return this.ref;
  }

  #checkAlive() {
    if (this.isLost) throw new Error(`The new ${this.method} cannot be used, because sending it failed.`);
  }

  settle() {
    this.isLost = this.isNew;
    this.changes.clear();
    this.#view = undefined;
  }
}

exports.Record = Record;
exports.pending = pending;

// What is new goes first, since the rest may name it.
function writesOf(records) {
  const fresh = records.filter((record) => record.isNew);
  fresh.forEach((record, index) => { record.placeholder = { new: index }; });
  const creations = fresh.map((record) => ({ ...record.creation(), creates: true, record }));
  const updates = records.flatMap((record) => record.updates().map((write) => ({ ...write, record })));
  return [...creations, ...updates].map((write) => ({ ...write, target: write.record.label }));
}

const forHost = (writes) => writes.map(({ record: _, ...write }) => write);

// Sends all that waits, as one approval, for a script that needs the outcome.
// It may catch the failure of the writes that isAwaited picks. That of any other fails the call.
exports.send = (isAwaited = (_write) => false) => {
  if (loss) throw loss;
  const records = [...pending];
  let writes = records.map((record) => ({ record, target: record.label, done: undefined }));
  try {
    writes = writesOf(records);
    if (writes.length > 0) host.query('send', forHost(writes)).forEach((made, index) => writes[index].done?.(made));
  } catch (error) {
    const others = new Set(writes.filter((write) => !isAwaited(write)).map(({ target }) => target));
    if (others.size > 0) {
      const names = [...others].join(', ');
      loss = new Error(`${error.message}\nThe script caught this, `
        + `but its changes to ${names} were part of the same send, so the call fails.`);
      host.causes.set(loss, host.causes.get(error));
    }
    throw error;
  } finally {
    pending.clear();
    sends++;
    records.forEach((record) => record.settle());
  }
};

// What waits when the script ends is made after it, perhaps days later, so new records keep their placeholders.
host.atEnd.send = () => {
  if (loss) throw loss;
  const writes = writesOf([...pending]);
  if (writes.length > 0) host.query('sendAtEnd', forHost(writes));
};

// A write through require('backlog') keeps its place after those that wait.
exports.writeNow = (write) => {
  exports.send();
  try {
    return write();
  } finally {
    directWrites++;
  }
};

// Printing a new issue must not create it.
exports.withoutSending = (work) => {
  const before = isQuiet;
  isQuiet = true;
  try {
    return work();
  } finally {
    isQuiet = before;
  }
};

// Keeps what load returns until the next write.
exports.cached = (load) => {
  let held;
  return () => {
    if (held?.asOf !== sends) held = { value: load(), asOf: sends };
    return held.value;
  };
};

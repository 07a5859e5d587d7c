// An issue's buffered changes, and the calls of built-in tools that they become.
'use strict';

const { Record } = require('./transaction');
const { choicesOf } = require('./values');
const { fieldsOf } = require('./fields');

const NORMAL_PRIORITY = 3;
// Backlog takes these only once the issue exists.
const AFTER_CREATION = ['status', 'resolution'];

function put(args, field, value) {
  if (field.customId) (args.custom_fields ??= []).push({ name: field.key, value: [value].flat().map(String) });
  else args[field.key] = value;
}

// Lists go as differences, which keep a colleague's. A description goes as an edit, since the script has had all of it.
function putChange(args, field, before, after) {
  if (field.isMany) {
    for (const [action, values, others] of [['add', after, before], ['remove', before, after]]) {
      const value = values.filter((item) => !others.includes(item)).map((item) => field.encode(item));
      if (value.length > 0) (args[action] ??= []).push({ name: field.key, value });
    }
  } else if (after === field.empty) {
    (args.clear ??= []).push(field.key);
  } else if (field.key === 'description' && before.trim() !== '') {
    args.edits = [{ find: before, replace: after }];
  } else {
    put(args, field, field.encode(after));
  }
}

exports.IssueRecord = class IssueRecord extends Record {
  // The record of the new parent, null for none, or undefined while unchanged.
  parent;
  // For each other record, whether it is to be related. Only one of the two holds the link.
  links = new Map();
  comments = [];
  // For each field, its value in the view when the script last read it.
  seen = new Map();
  // For a total that only logged work has changed, how much that was.
  addedMinutes = new Map();

  constructor(projectId, view) {
    super('issue', projectId, view?.key, view);
    this.fields = fieldsOf(projectId);
  }

  blank() {
    const first = (kind) => choicesOf(kind, this.projectId).views()[0];
    const { fields, projectId } = this;
    return {
      get status() { return first('status'); },
      get type() { return first('type'); },
      get priority() { return choicesOf('priority', projectId).views().find(({ id }) => id === NORMAL_PRIORITY); },
      get custom() { return fields.definitions(); },
      attachments: [], created: Date.now(), updated: Date.now(),
    };
  }

  // After a change of type, the issue may have fields that its view lacks.
  field(name) {
    const typeChanged = this.changes.has(this.fields.base.type);
    return this.fields.find(name, this.view.custom) ?? (typeChanged ? this.fields.find(name, this.fields.definitions()) : undefined);
  }

  fieldNames() { return [...new Set(this.fields.all(this.view.custom).map(({ name }) => name))]; }

  get title() { return this.changes.get(this.fields.base.summary); }
  get argument() { return this.ref ?? this.placeholder; }

  logWork(minutes) {
    const hours = this.fields.base.actual_hours;
    const added = this.changes.has(hours) ? this.addedMinutes.get(hours) : 0;
    hours.store(this, (hours.current(this) ?? 0) + minutes / 60);
    if (added !== undefined) this.addedMinutes.set(hours, added + minutes);
  }

  // The values that must still be Backlog's when the update leaves: those read and then replaced.
  #basis() {
    const { description, actual_hours: hours } = this.fields.base;
    const read = new Map([[description, description.raw(this)], ...this.seen]);
    const seen = [...read].filter(([field]) => this.changes.has(field) && !this.addedMinutes.has(field))
      .map(([{ name, key, customId }, value]) => ({ name, key, customId, value }));
    return { seen, minutes: this.addedMinutes.get(hours) };
  }

  creation() {
    const args = { project: `(id ${this.projectId})` };
    for (const [field, value] of this.changes) {
      if (AFTER_CREATION.includes(field.key) || value === field.empty) continue;
      put(args, field, field.isMany ? value.map((item) => field.encode(item)) : field.encode(value));
    }
    if (this.parent && !this.parent.isNew) args.parent = this.parent.ref;
    args.related = this.#linked(true).filter((other) => !other.isNew).map((other) => other.ref);
    return { tool: 'add_issue', arguments: args, done: ({ key }) => this.created(key) };
  }

  #linked(wanted) { return [...this.links].filter(([, isLinked]) => isLinked === wanted).map(([other]) => other); }

  updates() {
    // now can be planned at once. later names a new issue, and so waits for it.
    const [now, later] = [{}, {}];
    for (const [field, value] of this.changes) {
      if (field.isChanged(this) && (!this.isNew || AFTER_CREATION.includes(field.key))) putChange(this.isNew ? later : now, field, field.original(this), value);
    }
    if (this.parent?.isNew) later.parent = this.parent.placeholder;
    else if (this.parent && !this.isNew) now.parent = this.parent.ref;
    else if (this.parent === null && !this.isNew) (now.clear ??= []).push('parent');

    const link = (args, action, others) => others.length > 0 && (args[action] ??= []).push({ name: 'related', value: others.map((other) => other.argument) });
    if (this.isNew) {
      link(later, 'add', this.#linked(true).filter((other) => other.isNew));
    } else {
      link(now, 'add', this.#linked(true));
      link(now, 'remove', this.#linked(false));
    }
    const update = (args) => (Object.keys(args).length === 0 ? [] : [{
      tool: 'update_issue', arguments: { issues: this.argument, ...args }, later: args === later, basis: args === now ? this.#basis() : undefined,
    }]);
    const comment = (view) => ({
      tool: 'add_issue_comment', arguments: { issue: this.argument, content: view.text, notify: view.notify }, later: this.isNew,
      done: view.sent,
    });
    return [...update(now), ...update(later), ...this.comments.map(comment)];
  }

  settle() {
    for (const field of this.changes.keys()) this.seen.delete(field);
    this.addedMinutes.clear();
    super.settle();
    this.parent = undefined;
    this.links = new Map();
    this.comments = [];
  }
};

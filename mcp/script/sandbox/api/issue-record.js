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

// Lists go as differences, which keep a colleague's.
function putChange(args, field, before, after) {
  if (field.isMany) {
    for (const [action, values, others] of [['add', after, before], ['remove', before, after]]) {
      const value = values.filter((item) => !others.includes(item)).map((item) => field.encode(item));
      if (value.length > 0) (args[action] ??= []).push({ name: field.key, value });
    }
  } else if (after === field.empty) {
    (args.clear ??= []).push(field.key);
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
  // Is told the key once Backlog has created the issue.
  created;
  // For each field, the copy of the issue in which the script last read it.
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
  // The tools take '#1' for the issue that the first write of a send creates.
  get argument() { return this.ref ?? `#${this.placeholder.new + 1}`; }

  logWork(minutes) {
    const hours = this.fields.base.actual_hours;
    const added = this.changes.has(hours) ? this.addedMinutes.get(hours) : 0;
    hours.store(this, (hours.current(this) ?? 0) + minutes / 60);
    if (added !== undefined) this.addedMinutes.set(hours, added + minutes);
  }

  // The values that were read and then replaced must still be Backlog's when the update is made.
  #read() {
    const fields = [...this.seen].map(([{ key, customId }, copy]) => ({ key, customId, copy }));
    return { copy: this.view.copy, fields };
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

  // The arguments for all that the creation of a new issue cannot carry, or all that changed in an old one.
  #changedFields() {
    const args = {};
    for (const [field, value] of this.changes) {
      if (!field.isChanged(this) || (this.isNew && !AFTER_CREATION.includes(field.key))) continue;
      if (this.addedMinutes.has(field)) args[field.key] = `+${this.addedMinutes.get(field) / 60}`;
      else putChange(args, field, field.original(this), value);
    }
    if (this.parent && (this.parent.isNew || !this.isNew)) args.parent = this.parent.argument;
    if (this.parent === null && !this.isNew) (args.clear ??= []).push('parent');

    const added = this.#linked(true).filter((other) => other.isNew || !this.isNew);
    const removed = this.isNew ? [] : this.#linked(false);
    if (added.length > 0) args.related = added.map((other) => other.argument);
    if (removed.length > 0) (args.remove ??= []).push({ name: 'related', value: removed.map((other) => other.argument) });
    return args;
  }

  updates() {
    const comments = this.comments.map((view) => ({
      tool: 'add_issue_comment', arguments: { issue: this.argument, content: view.text, notify: view.notify }, done: view.sent,
    }));
    const args = this.#changedFields();
    if (Object.keys(args).length === 0) return comments;
    const update = { tool: 'update_issue', arguments: { issues: this.argument, ...args }, read: this.isNew ? undefined : this.#read() };
    return [update, ...comments];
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

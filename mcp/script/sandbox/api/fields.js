// An issue's fields: how each is read from a view, taken from a script, and passed to a tool.
'use strict';

const { fold } = require('native');
const host = require('./host');
const { cached } = require('./transaction');
const { ID, interning, listOf, needText, exactName } = require('./entity');
const { EntitySet } = require('./set');
const { choicesOf, argumentOf } = require('./values');
const { User, wrapUser } = require('./user');
const { Period } = require('./period');
const dateTime = require('./date-time');
const { isTime, dayOf } = require('./days');

const MINUTE = 60_000;
// More than this is a time in another unit.
const MAX_HOURS = 10_000;
// YouTrack's working time, for a Period that is given in days or weeks.
const [HOURS_IN_DAY, DAYS_IN_WEEK] = [8, 5];

const TEXT = {
  accept: (value, field) => needText(value, field.name),
};
const NUMBER = {
  accept(value, field) {
    const number = typeof value === 'string' ? Number(fold(value)) : value;
    if (!Number.isFinite(number)) throw new TypeError(`${field.name} takes a number, not '${value}'.`);
    return number;
  },
};
const HOURS = {
  accept(value, field) {
    const hours = NUMBER.accept(value, field);
    if (hours < 0 || hours > MAX_HOURS) throw new RangeError(`${field.name} takes 0 to ${MAX_HOURS} hours, and this is ${hours} hours.`);
    return hours;
  },
};
const DATE = {
  accept(value, field) {
    const time = typeof value === 'string' ? dateTime.parse(value) : Number(value);
    if (!isTime(time)) throw new TypeError(`${field.name} takes epoch milliseconds, a Date or text such as '2027-01-31', not '${value}'.`);
    return dateTime.parse(`${typeof value === 'string' ? dateTime.format(time, 'yyyy-MM-dd') : dayOf(time)} 12:00`);
  },
  encode: dayOf,
};
const CHOICE = {
  wrap: (view, field) => field.choices.wrap(view),
  accept: (value, field) => field.choices.accept(value),
  encode: argumentOf,
};
const MEMBER = {
  wrap: wrapUser,
  accept: (value, { projectId }) => (value instanceof User ? value : wrapUser(host.query('member', { projectId, name: needText(value, 'A user or a name') }))),
  encode: (user) => exactName(user.fullName, user[ID]),
};

const isBlank = (value) => value == null || (typeof value === 'string' && value.trim() === '');

// A field of one project. key is the tools' argument for it, or a custom field's exact name.
class Field {
  constructor(projectId, key, name, type, traits = {}) {
    Object.assign(this, { projectId, key, name, type, empty: null }, traits);
    if (this.kind) this.choices = choicesOf(this.kind, projectId, this.customId);
  }

  raw(record) { return this.customId ? record.view.custom.find(({ id }) => id === this.customId)?.value : record.view[this.key]; }

  original(record) {
    const raw = this.raw(record);
    const wrap = (view) => (this.type.wrap ? this.type.wrap(view, this) : view);
    return this.isMany ? (raw ?? []).map(wrap) : wrap(raw ?? this.empty);
  }

  current(record) { return record.changes.has(this) ? record.changes.get(this) : this.original(record); }
  accept(value) { return this.type.accept(value, this); }
  encode(value) { return this.type.encode?.(value) ?? value; }

  get(record) {
    if (!this.isMany) {
      if (!record.changes.has(this) || record.addedMinutes.has(this)) record.seen.set(this, this.raw(record));
      return this.current(record);
    }
    return new EntitySet(() => this.current(record), {
      name: this.name,
      accept: (value) => this.accept(value),
      add: (value) => this.store(record, [...this.current(record), value]),
      remove: (value) => this.store(record, this.current(record).filter((held) => held !== value)),
    });
  }

  set(record, value) {
    if (value === undefined) throw new TypeError(`${this.name} cannot be set to undefined. Use null to empty it.`);
    if (isBlank(value) && this.isRequired) throw new TypeError(`${this.name} cannot be empty.`);
    if (!this.isMany) return this.store(record, isBlank(value) ? this.empty : this.accept(value));
    const values = isBlank(value) ? [] : listOf(value);
    return this.store(record, [...new Set(values.map((item) => this.accept(item)))]);
  }

  store(record, value) {
    record.touch();
    record.changes.set(this, value);
    record.addedMinutes.delete(this);
  }

  isChanged(record) {
    const [before, after] = [this.original(record), this.current(record)];
    return this.isMany ? before.length !== after.length || before.some((value) => !after.includes(value)) : before !== after;
  }
}

// Another name for a field, which shows it in another form.
function shownAs(name, field, show, take) {
  return { name, field, show, get: (record) => show(field.isMany ? field.current(record) : field.get(record)), set: (record, value) => field.set(record, take(value, record)) };
}

// Hours as a Period. A number is milliseconds, as a Period is in arithmetic.
function periodOf(name, hours) {
  function toHours(value) {
    if (isBlank(value)) return value;
    if (typeof value === 'number' && value > 0 && value < MINUTE) {
      throw new RangeError(`${name} takes a number as milliseconds, and ${value} is under a minute. For hours, use '${value}h' or ${hours.key}.`);
    }
    return Period.of(value).toHours(HOURS_IN_DAY, DAYS_IN_WEEK);
  }
  return { ...shownAs(name, hours, (value) => (value === null ? null : Period.ofHours(value)), toHours), toHours };
}

function standardFields(projectId) {
  const field = (...parts) => new Field(projectId, ...parts);
  const base = {
    summary: field('summary', 'summary', TEXT, { isRequired: true }),
    description: field('description', 'description', TEXT, { empty: '' }),
    status: field('status', 'State', CHOICE, { kind: 'status', isRequired: true }),
    type: field('type', 'Type', CHOICE, { kind: 'type', isRequired: true }),
    priority: field('priority', 'Priority', CHOICE, { kind: 'priority', isRequired: true }),
    assignee: field('assignee', 'Assignee', MEMBER),
    category: field('category', 'Category', CHOICE, { kind: 'category', isMany: true }),
    milestone: field('milestone', 'Fix versions', CHOICE, { kind: 'version', isMany: true }),
    version: field('version', 'Affected versions', CHOICE, { kind: 'version', isMany: true }),
    resolution: field('resolution', 'Resolution', CHOICE, { kind: 'resolution' }),
    start_date: field('start_date', 'Start Date', DATE),
    due_date: field('due_date', 'Due Date', DATE),
    estimated_hours: field('estimated_hours', 'estimated_hours', HOURS),
    actual_hours: field('actual_hours', 'actual_hours', HOURS),
  };
  // Setting the first category keeps the others.
  const subsystem = shownAs('Subsystem', base.category, (values) => values[0] ?? null,
    (value, record) => (value === undefined ? value : [value, ...base.category.current(record).slice(1)].filter((item) => !isBlank(item))));
  const listed = [
    base.status, base.assignee, base.priority, base.type, subsystem, base.category, base.milestone, base.version, base.resolution,
    base.start_date, base.due_date, periodOf('Estimation', base.estimated_hours), periodOf('Spent time', base.actual_hours),
  ];
  return { base, listed };
}

const CUSTOM_TYPES = { text: TEXT, number: NUMBER, date: DATE, option: CHOICE, options: CHOICE };
const JAPANESE_NAMES = {
  状態: 'status', 種別: 'type', 優先度: 'priority', 担当者: 'assignee', カテゴリー: 'category', マイルストーン: 'milestone', 発生バージョン: 'version',
  完了理由: 'resolution', 開始日: 'start_date', 期限日: 'due_date', 予定時間: 'estimated_hours', 実績時間: 'actual_hours',
};
const loosely = (name) => fold(name).replaceAll('_', '');

// All the fields of one project.
class Fields {
  #custom = interning((view) => new Field(this.projectId, exactName(view.name, view.id), view.name, CUSTOM_TYPES[view.type], {
    customId: view.id, kind: CUSTOM_TYPES[view.type] === CHOICE ? 'option' : undefined, isMany: view.type === 'options',
  }));

  #standardByName = new Map();

  constructor(projectId) {
    Object.assign(this, { projectId }, standardFields(projectId));
    this.definitions = cached(() => host.query('customFields', { projectId }));
    for (const [name, key] of Object.entries(JAPANESE_NAMES)) this.#standardByName.set(name, this.base[key]);
    for (const [key, field] of Object.entries(this.base)) this.#standardByName.set(loosely(key), field);
    for (const field of this.listed) this.#standardByName.set(loosely(field.name), field);
  }

  all(customViews) { return [...this.listed, ...customViews.map((view) => this.#custom(view.id, view))]; }

  // A custom field wins under its exact name. Any other spelling prefers Backlog's own.
  find(name, customViews) {
    const custom = (matches) => {
      const view = customViews.find(matches);
      return view && this.#custom(view.id, view);
    };
    const loose = loosely(name);
    return custom((view) => view.name === name) ?? this.#standardByName.get(loose) ?? custom((view) => loosely(view.name) === loose);
  }
}

const intern = interning((projectId) => new Fields(projectId));
exports.fieldsOf = (projectId) => intern(projectId, projectId);

// Returns the field that a script names, by its name or by a project's field.
function need(record, name) {
  const field = record.field(String(name?.name ?? name));
  if (!field) throw new Error(`The issue has no field '${name}'. Its fields are: ${record.fieldNames().join(', ')}.`);
  return field;
}

function holds(record, name, expected, state) {
  const named = need(record, name);
  const field = named.field ?? named;
  const held = [field[state](record)].flat().filter((value) => !isBlank(value));
  return isBlank(expected) ? held.length === 0 : held.includes(field.accept(named.toHours?.(expected) ?? expected));
}

// What both issue and issue.fields offer, each with the record first.
const QUERIES = {
  is: (record, name, expected) => holds(record, name, expected, 'current'),
  was: (record, name, expected) => holds(record, name, expected, 'original'),
  becomes: (record, name, expected) => QUERIES.is(record, name, expected) && !QUERIES.was(record, name, expected),
  isChanged(record, name) {
    const named = need(record, name);
    return (named.field ?? named).isChanged(record);
  },
  oldValue(record, name) {
    const named = need(record, name);
    const field = named.field ?? named;
    if (!field.isMany) record.seen.set(field, field.raw(record));
    const value = field.original(record);
    if (named.show) return named.show(value);
    return named.isMany ? new EntitySet(() => value, { name: 'An old value' }) : value;
  },
  required(record, name, message) {
    if (QUERIES.is(record, name, null)) throw new Error(message ?? `${name} is required.`);
  },
};
exports.QUERIES = QUERIES;

// issue.fields. An unknown field reads as undefined, and cannot be set.
exports.fieldsProxy = (record) => {
  const isField = (name) => typeof name === 'string' && name !== 'toJSON' && name !== 'then' && record.field(name) !== undefined;
  return new Proxy({}, {
    get(target, name) {
      if (Object.hasOwn(QUERIES, name)) return (...values) => QUERIES[name](record, ...values);
      return name in target || !isField(name) ? target[name] : record.field(name).get(record);
    },
    set(target, name, value) {
      try {
        need(record, name).set(record, value);
      } catch (error) {
        // In a loop, the line alone does not say which issue it was.
        if (!record.isNew && error instanceof Error) error.message = `${record.ref}: ${error.message}`;
        throw error;
      }
      return true;
    },
    has: (target, name) => isField(name),
    ownKeys: () => record.fieldNames(),
    getOwnPropertyDescriptor: (target, name) => (isField(name) ? { enumerable: true, configurable: true, writable: true, value: record.field(name).get(record) } : undefined),
  });
};

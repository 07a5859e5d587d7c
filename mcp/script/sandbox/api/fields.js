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
const HOURS_IN_DAY = 8;
const DAYS_IN_WEEK = 5;

// The types of field. Each has YouTrack's name for it and accept, which checks what a script assigns.
// Some have wrap, which makes an entity of Backlog's value, and encode, which gives a tool's argument.
const TEXT = {
  name: 'string',
  accept: (value, field) => needText(value, field.name),
};
const NUMBER = {
  name: 'float',
  accept(value, field) {
    const number = typeof value === 'string' ? Number(fold(value)) : value;
    if (!Number.isFinite(number)) throw new TypeError(`${field.name} takes a number, not '${value}'.`);
    return number;
  },
};
const HOURS = {
  name: 'float',
  accept(value, field) {
    const hours = NUMBER.accept(value, field);
    if (hours < 0 || hours > MAX_HOURS) {
      throw new RangeError(`${field.name} takes 0 to ${MAX_HOURS} hours, and this is ${hours} hours.`);
    }
    return hours;
  },
};
const DATE = {
  name: 'date',
  accept(value, field) {
    const time = typeof value === 'string' ? dateTime.parse(value) : Number(value);
    if (!isTime(time)) {
      throw new TypeError(`${field.name} takes epoch milliseconds, a Date or text such as '2027-01-31', not '${value}'.`);
    }
    const day = typeof value === 'string' ? dateTime.format(time, 'yyyy-MM-dd') : dayOf(time);
    return dateTime.parse(`${day} 12:00`);
  },
  encode: dayOf,
};
const CHOICE = {
  name: 'enum',
  wrap: (view, field) => field.choices.wrap(view),
  accept: (value, field) => field.choices.accept(value),
  encode: argumentOf,
};
const MEMBER = {
  name: 'user',
  wrap: wrapUser,
  accept(value, { projectId }) {
    if (value instanceof User) return value;
    return wrapUser(host.query('member', { projectId, name: needText(value, 'A user or a name') }));
  },
  encode: (user) => exactName(user.fullName, user[ID]),
};

const isBlank = (value) => value == null || (typeof value === 'string' && value.trim() === '');

// A field of one project. key is the tools' argument for it, or a custom field's exact name.
class Field {
  constructor(projectId, key, name, type, traits = {}) {
    this.projectId = projectId;
    this.key = key;
    this.name = name;
    this.type = type;
    this.customId = traits.customId;
    this.isMany = traits.isMany ?? false;
    this.isRequired = traits.isRequired ?? false;
    this.empty = traits.empty ?? null;
    // kind names the list that the field's values come from.
    this.kind = traits.kind;
    this.choices = traits.kind ? choicesOf(traits.kind, projectId, traits.customId) : undefined;
  }

  get typeName() {
    const name = { status: 'state', version: 'version' }[this.kind] ?? this.type.name;
    const hasValues = this.type === CHOICE || this.type === MEMBER;
    return hasValues ? `${name}[${this.isMany ? '*' : '1'}]` : name;
  }

  // The value as the parent sent it.
  raw(record) {
    return this.customId ? record.view.custom.find(({ id }) => id === this.customId)?.value : record.view[this.key];
  }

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
      if (!record.changes.has(this) || record.addedMinutes.has(this)) record.seen.set(this, record.view.copy);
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
    const before = this.original(record);
    const after = this.current(record);
    if (!this.isMany) return before !== after;
    return before.length !== after.length || before.some((value) => !after.includes(value));
  }
}

// Another name for a field, with another form: show turns the field's value into it, and take turns it back.
function alias(name, typeName, field, show, take) {
  return {
    name, typeName, field, show,
    get: (record) => show(field.isMany ? field.current(record) : field.get(record)),
    set: (record, value) => field.set(record, take(value, record)),
  };
}

// The first category. Setting it keeps the others.
function subsystemOf(categories) {
  function take(value, record) {
    if (value === undefined) return value;
    const others = categories.current(record).slice(1);
    return isBlank(value) ? others : [value, ...others];
  }
  return alias('Subsystem', 'ownedField[1]', categories, (values) => values[0] ?? null, take);
}

// Hours as a Period. A number is milliseconds, as a Period is in arithmetic.
function periodOf(name, hours) {
  function toHours(value) {
    if (isBlank(value)) return value;
    if (typeof value === 'number' && value > 0 && value < MINUTE) {
      throw new RangeError(`${name} takes a number as milliseconds, and ${value} is under a minute. `
        + `For hours, use '${value}h' or ${hours.key}.`);
    }
    return Period.of(value).toHours(HOURS_IN_DAY, DAYS_IN_WEEK);
  }
  const show = (value) => (value === null ? null : Period.ofHours(value));
  return { ...alias(name, 'period', hours, show, toHours), toHours };
}

function standardFields(projectId) {
  const field = (key, name, type, traits) => new Field(projectId, key, name, type, traits);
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
  const listed = [
    base.status, base.assignee, base.priority, base.type, subsystemOf(base.category), base.category,
    base.milestone, base.version, base.resolution, base.start_date, base.due_date,
    periodOf('Estimation', base.estimated_hours), periodOf('Spent time', base.actual_hours),
  ];
  return { base, listed };
}

const CUSTOM_TYPES = { text: TEXT, number: NUMBER, date: DATE, option: CHOICE, options: CHOICE };
const JAPANESE_NAMES = {
  件名: 'summary', 詳細: 'description', 状態: 'status', 種別: 'type', 優先度: 'priority', 担当者: 'assignee',
  カテゴリー: 'category', マイルストーン: 'milestone', 発生バージョン: 'version', 完了理由: 'resolution',
  開始日: 'start_date', 期限日: 'due_date', 予定時間: 'estimated_hours', 実績時間: 'actual_hours',
};
const loosely = (name) => fold(name).replaceAll('_', '');

function customField(projectId, view) {
  const type = CUSTOM_TYPES[view.type];
  const traits = { customId: view.id, kind: type === CHOICE ? 'option' : undefined, isMany: view.type === 'options' };
  return new Field(projectId, exactName(view.name, view.id), view.name, type, traits);
}

// All the fields of one project. base has the standard ones by key, and listed has them as YouTrack lists them.
class Fields {
  #custom = interning((view) => customField(this.projectId, view));
  #standardByName = new Map();

  constructor(projectId) {
    const { base, listed } = standardFields(projectId);
    this.projectId = projectId;
    this.base = base;
    this.listed = listed;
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
    return custom((view) => view.name === name)
      ?? this.#standardByName.get(loose)
      ?? custom((view) => loosely(view.name) === loose);
  }
}

const intern = interning((projectId) => new Fields(projectId));
const fieldsOf = (projectId) => intern(projectId, projectId);

module.exports = { fieldsOf, isBlank };

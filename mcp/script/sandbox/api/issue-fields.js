// issue.fields, and the questions that a script can ask about a field.
'use strict';

const { isBlank } = require('./fields');
const { EntitySet } = require('./set');
const { User } = require('./user');

// Returns the field or alias that a script names, by its name or by a project's field.
function need(record, name) {
  const field = record.field(String(name?.name ?? name));
  if (!field) throw new Error(`The issue has no field '${name}'. Its fields are: ${record.fieldNames().join(', ')}.`);
  return field;
}

// An alias, such as Estimation, keeps its value in another field.
const behind = (named) => named.field ?? named;

// state is the method of the field that gives the value: 'current' or 'original'.
function holds(record, name, expected, state) {
  const named = need(record, name);
  const field = behind(named);
  const held = [field[state](record)].flat().filter((value) => !isBlank(value));
  if (isBlank(expected)) return held.length === 0;
  return held.includes(field.accept(named.toHours?.(expected) ?? expected));
}

// What both issue and issue.fields offer, each with the record first.
const QUERIES = {
  is: (record, name, expected) => holds(record, name, expected, 'current'),
  was: (record, name, expected) => holds(record, name, expected, 'original'),
  becomes: (record, name, expected) => QUERIES.is(record, name, expected) && !QUERIES.was(record, name, expected),
  isChanged: (record, name) => behind(need(record, name)).isChanged(record),
  oldValue(record, name) {
    const named = need(record, name);
    const field = behind(named);
    if (!field.isMany) record.seen.set(field, record.view.copy);
    const value = field.original(record);
    if (named.show) return named.show(value);
    return named.isMany ? new EntitySet(() => value, { name: 'An old value' }) : value;
  },
  required(record, name, message) {
    if (QUERIES.is(record, name, null)) throw new Error(message ?? `${name} is required.`);
  },
  // Backlog has no rights for single fields, so these answer for the whole issue.
  canBeReadBy(record, name, user) {
    need(record, name);
    return record.entity.isVisibleTo(user ?? User.current);
  },
  canBeWrittenBy(record, name, user) {
    need(record, name);
    return (user ?? User.current).hasPermission('UPDATE_ISSUE', record.entity.project);
  },
};

// An unknown field reads as undefined, which YouTrack's scripts test for, and cannot be set.
function fieldsProxy(record) {
  // JSON.stringify looks for toJSON, and a promise for then.
  const isField = (name) => typeof name === 'string' && name !== 'toJSON' && name !== 'then' && record.field(name) !== undefined;
  const valueOf = (name) => record.field(name).get(record);
  return new Proxy({}, {
    get(target, name) {
      if (Object.hasOwn(QUERIES, name)) return (...values) => QUERIES[name](record, ...values);
      return name in target || !isField(name) ? target[name] : valueOf(name);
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
    getOwnPropertyDescriptor(target, name) {
      return isField(name) ? { enumerable: true, configurable: true, writable: true, value: valueOf(name) } : undefined;
    },
  });
}

module.exports = { QUERIES, fieldsProxy };

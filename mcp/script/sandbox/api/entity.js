// What all entities share.
'use strict';

const host = require('./host');

class Entity {}

// A mistyped assignment would otherwise change nothing in Backlog and say nothing.
Object.setPrototypeOf(Entity.prototype, new Proxy({}, {
  set(target, name, value, entity) {
    const hint = entity.constructor.name === 'Issue' ? ' Fields such as State and Assignee are under issue.fields.' : '';
    throw new TypeError(`${entity.constructor.name} has no property ${String(name)} to set.${hint}`);
  },
}));

// Makes read-only properties throw when set, also in sloppy code, and names what Backlog lacks.
function finish(type, alternatives = {}) {
  for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(type.prototype))) {
    if (property.get && !property.set) {
      Object.defineProperty(type.prototype, name, { ...property, set() { throw new TypeError(`${type.name}.${name} cannot be changed.`); } });
    }
  }
  host.refuse(type.prototype, `${type.name}.`, alternatives);
}

// Workflow rules never run here. Declaring one is harmless, so that a tool can share a file with it.
function ignoreRules(type) {
  for (const name of ['onChange', 'onSchedule', 'action', 'stateMachine', 'sla']) Object.defineProperty(type, name, { value: (rule) => rule });
}

// Returns a function that gives one entity for each key, so that === works.
function interning(make) {
  const known = new Map();
  return (key, ...parts) => {
    if (!known.has(key)) known.set(key, make(...parts));
    return known.get(key);
  };
}

function needText(value, what) {
  if (typeof value !== 'string' && typeof value !== 'number') throw new TypeError(`${what} must be a string, and was ${value === null ? 'null' : typeof value}.`);
  return String(value);
}

// Takes one value, or anything iterable.
const listOf = (value) => (typeof value === 'object' && Symbol.iterator in value ? [...value] : [value]);

// The form in which the built-in tools take a name that several things may share.
const exactName = (name, id) => `${name} (id ${id})`;

// Backlog's numeric id of an entity.
const ID = Symbol('id');

module.exports = { Entity, ID, finish, ignoreRules, interning, listOf, needText, exactName };

// What all entities share.
'use strict';

const host = require('./host');

class Entity {
  get isNew() { return false; }
  get becomesRemoved() { return false; }
}

// A mistyped assignment would otherwise change nothing in Backlog and say nothing.
Object.setPrototypeOf(Entity.prototype, new Proxy({}, {
  set(target, name, value, entity) {
    throw new TypeError(`${entity.constructor.name} has no property ${String(name)} to set.`);
  },
}));

// YouTrack gives these to every entity. Here only some have them.
const COMMON_MEMBERS = {
  'required becomes is was isChanged oldValue canBeReadBy canBeWrittenBy': 'Only an issue has it. Read the property itself.',
  extensionProperties: 'Keep the value on an issue, project, user or article, or in ctx.globalStorage.',
};

// Completes an entity's class. Setting a read-only property then throws, also outside strict mode,
// and so does using a member that Backlog lacks. See host.refuse for the form of alternatives.
function finish(type, alternatives = {}) {
  for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(type.prototype))) {
    if (property.get && !property.set) {
      const set = () => { throw new TypeError(`${type.name}.${name} cannot be changed.`); };
      Object.defineProperty(type.prototype, name, { ...property, set });
    }
  }
  host.refuse(type.prototype, `${type.name}.`, alternatives);
  host.refuse(type.prototype, `${type.name}.`, COMMON_MEMBERS);
  host.refuse(type, `${type.name}.`, { findByExtensionProperties: COMMON_MEMBERS.extensionProperties });
}

// Workflow rules never run here. Declaring one is harmless, so that a tool can share a file with it.
function ignoreRules(type) {
  // Some packages call these with new, which an arrow function would refuse.
  function declareRule(rule) { return rule; }
  for (const name of ['onChange', 'onSchedule', 'action', 'stateMachine', 'sla']) {
    Object.defineProperty(type, name, { value: declareRule });
  }
}

// Returns a function that makes one value for each key and then keeps it, so that === works.
function interning(make) {
  const known = new Map();
  return (key, ...parts) => {
    if (!known.has(key)) known.set(key, make(...parts));
    return known.get(key);
  };
}

function needText(value, what) {
  if (typeof value !== 'string' && typeof value !== 'number') {
    throw new TypeError(`${what} must be a string, and was ${value === null ? 'null' : typeof value}.`);
  }
  return String(value);
}

// Takes one value, or anything iterable.
const listOf = (value) => (typeof value === 'object' && Symbol.iterator in value ? [...value] : [value]);

// The form in which the built-in tools take a name that several things may share.
const exactName = (name, id) => `${name} (id ${id})`;

// Backlog's numeric id of an entity. Reading it creates an entity that is new.
const ID = Symbol('id');
// What stands for a new entity's id until the run's changes are made.
const PLACEHOLDER = Symbol('placeholder');

const NOTHING_LIKE_IT = 'Backlog has nothing like it.';
const SEEN_BY_ALL = 'Every member of a project sees everything in it: use project.users.';

module.exports = {
  Entity, ID, PLACEHOLDER, NOTHING_LIKE_IT, SEEN_BY_ALL, finish, ignoreRules, interning, listOf, needText, exactName,
};

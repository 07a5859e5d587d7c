// Extension properties, which Backlog has no place for. They are kept on this computer.
'use strict';

const host = require('./host');
const { ID } = require('./entity');
const { EntitySet, setOf } = require('./set');
const references = require('./references');

const GLOBAL = 'AppGlobalStorage';
// About how long a reference to an entity is on disk.
const REFERENCE_LENGTH = 50;

const store = host.once(() => {
  const opened = host.query('properties');
  return { ...opened, values: opened.values ?? {} };
});

// The changed values of each entity, which may be a new one without an id yet.
const changes = new Map();

const PLAIN_TYPES = {
  string: (value) => typeof value === 'string',
  integer: Number.isSafeInteger,
  float: Number.isFinite,
  boolean: (value) => typeof value === 'boolean',
};

const declaredOf = (type) => store().declared[type] ?? {};

function declaration(type, name) {
  if (!Object.hasOwn(declaredOf(type), name)) {
    throw new Error(`entity-extensions.json declares no property ${String(name)} for ${type}.`);
  }
  const declared = declaredOf(type)[name];
  if (!PLAIN_TYPES[declared.type] && !references.kinds[declared.type]) {
    throw host.notSupported(`The extension property ${name} of type ${declared.type}`,
      'Use string, integer, float, boolean, Issue, Project, User or Article.');
  }
  return declared;
}

function checked(name, declared, value) {
  const fits = PLAIN_TYPES[declared.type]?.(value) ?? references.typeOf(value) === declared.type;
  if (fits) return value;
  const hint = declared.type === 'string' ? ' Use JSON.stringify for anything else.' : '';
  throw new TypeError(`The extension property ${name} takes a value of type ${declared.type}.${hint}`);
}

const idOf = (type, owner) => (type === GLOBAL ? 'global' : references.idOf(owner));

// A value that was saved under another type reads as unset.
function read(type, owner, name) {
  const declared = declaration(type, name);
  if (changes.get(owner)?.values.has(name)) return changes.get(owner).values.get(name);
  const saved = owner.isNew ? undefined : store().values[type]?.[idOf(type, owner)]?.[name];
  const fits = (value) => PLAIN_TYPES[declared.type]?.(value) ?? value?.type === declared.type;
  if (!declared.multi) return fits(saved) ? references.decode(saved) : null;
  const entities = (Array.isArray(saved) ? saved : []).filter(fits).map(references.decode);
  return entities.filter((entity) => entity !== null);
}

function write(type, owner, name, value) {
  if (!changes.has(owner)) changes.set(owner, { type, values: new Map() });
  changes.get(owner).values.set(name, value);
}

function multiple(type, owner, name) {
  // Reading each saved entity costs a request, so that is done once.
  const first = read(type, owner, name);
  const held = () => changes.get(owner)?.values.get(name) ?? first;
  return new EntitySet(held, {
    name,
    accept: (value) => checked(name, declaration(type, name), value),
    add: (value) => write(type, owner, name, [...held(), value]),
    remove: (value) => write(type, owner, name, held().filter((item) => item !== value)),
  });
}

function propertiesOf(type, owner) {
  const isDeclared = (name) => Object.hasOwn(declaredOf(type), name);
  const get = (name) => (declaration(type, name).multi ? multiple(type, owner, name) : read(type, owner, name));
  function set(name, value) {
    const declared = declaration(type, name);
    if (declared.multi) write(type, owner, name, [...new Set(value ?? [])].map((item) => checked(name, declared, item)));
    else write(type, owner, name, value == null ? null : checked(name, declared, value));
    return true;
  }
  return new Proxy({}, {
    get: (target, name) => (isDeclared(name) ? get(name) : target[name]),
    set: (target, name, value) => set(name, value),
    deleteProperty: (target, name) => set(name, null),
    has: (target, name) => isDeclared(name),
    ownKeys: () => Object.keys(declaredOf(type)),
    getOwnPropertyDescriptor(target, name) {
      return isDeclared(name) ? { enumerable: true, configurable: true, writable: true, value: get(name) } : undefined;
    },
  });
}

// Tells from what is on disk, which spares a request for each entity that does not match.
function isSavedAs(saved, wanted) {
  const isWanted = (item) => (item?.type ? !wanted?.isNew && item.id === wanted?.[ID] : item === wanted);
  return [saved ?? null].flat().some(isWanted);
}

function find(type, wanted) {
  const entries = Object.entries(wanted);
  for (const [name] of entries) declaration(type, name);
  const saved = Object.entries(store().values[type] ?? {})
    .filter(([, values]) => entries.every(([name, value]) => isSavedAs(values[name], value)))
    .map(([id]) => references.decode({ type, id: Number(id) }));
  const changed = [...changes.keys()].filter((owner) => changes.get(owner).type === type);
  const matches = (owner) => owner !== null && entries.every(([name, value]) => [read(type, owner, name)].flat().includes(value));
  const found = [...new Set([...saved, ...changed])].filter(matches);
  return setOf('The result of findByExtensionProperties', () => found);
}

// Lists each changed property. One that is null or an empty Set is to be removed.
function writes(encode, idOfOwner) {
  const all = [];
  for (const [owner, { type, values }] of changes) {
    const id = idOfOwner(type, owner);
    for (const [name, value] of values) {
      const encoded = Array.isArray(value) ? value.map(encode) : encode(value);
      all.push({ type, id, name, value: Array.isArray(value) && value.length === 0 ? null : encoded });
    }
  }
  return all;
}

// The size is checked before anything is sent, when new issues have no id yet.
host.atEnd.check = () => {
  if (changes.size === 0) return;
  let newCount = 0;
  const roughValue = (value) => (typeof value === 'object' && value !== null ? ' '.repeat(REFERENCE_LENGTH) : value);
  const roughId = (type, owner) => (owner.isNew ? `new entity ${newCount++}` : idOf(type, owner));
  host.query('checkProperties', writes(roughValue, roughId));
};
host.atEnd.properties = () => (changes.size > 0 ? writes(references.encode, idOf) : undefined);

module.exports = { propertiesOf, find, globalStorage: Object.freeze({ extensionProperties: propertiesOf(GLOBAL, {}) }) };

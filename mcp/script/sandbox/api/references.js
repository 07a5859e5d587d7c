// Entities as they are kept on disk, by ctx.store and by extension properties.
'use strict';

const { ID } = require('./entity');

const TYPES = {
  Issue: { type: () => require('./issue').Issue, find: (id) => require('./issue').issueById(id) },
  Project: { type: () => require('./project').Project, find: (id) => require('./project').projectById(id) },
  User: { type: () => require('./user').User, find: (id) => require('./user').userById(id) },
  Article: { type: () => require('./article').Article, find: (id) => require('./article').Article.findById(id) },
};

const isPlain = (value) => value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
const typeOf = (value) => Object.keys(TYPES).find((name) => value instanceof TYPES[name].type());

module.exports = {
  typeOf,
  isEntityType: (name) => Object.hasOwn(TYPES, name),
  isStorable: (value) => isPlain(value) || typeOf(value) !== undefined,
  encode: (value) => (isPlain(value) ? value : { type: typeOf(value), id: value[ID] }),
  // An entity that has gone, or that is now hidden, is null.
  decode: (value) => (value?.type ? TYPES[value.type].find(value.id) : value),
};

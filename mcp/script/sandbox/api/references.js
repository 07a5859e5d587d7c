// The kinds of entity that can be referred to, and how a reference is kept on disk.
// Each kind's file enters itself here, so that a project can give issues without requiring issue.js.
'use strict';

const { ID, PLACEHOLDER } = require('./entity');

/** @type {Record<string, { type: Function, byId: Function, wrap?: Function, need?: Function }>} */
const kinds = Object.create(null);

const isPlain = (value) => value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
const typeOf = (value) => Object.keys(kinds).find((name) => value instanceof kinds[name].type);
const idOf = (entity) => entity[PLACEHOLDER] ?? entity[ID];

module.exports = {
  kinds,
  typeOf,
  idOf,
  isStorable: (value) => isPlain(value) || typeOf(value) !== undefined,
  encode: (value) => (isPlain(value) ? value : { type: typeOf(value), id: idOf(value) }),
  // An entity that has gone, or that is now hidden, is null.
  decode: (value) => (value?.type ? kinds[value.type].byId(value.id) : value),
};

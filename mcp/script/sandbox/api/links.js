// issue.links: parent, children and related issues, with the script's changes on top.
'use strict';

const host = require('./host');
const { cached, pending } = require('./transaction');
const { EntitySet, paged } = require('./set');

// issues is what issue.js knows: recordOf(issue, or its key), wrap(view) and byId(id).
exports.linksOf = (record, issues) => {
  const recordOfView = (view) => issues.recordOf(issues.wrap(view));
  const others = () => [...pending].filter((other) => other.method === 'issue');
  const setParent = (child, parent) => {
    child.touch();
    child.parent = parent;
  };

  const savedParent = cached(() => (record.view.parent ? issues.byId(record.view.parent) : null));
  const parent = () => (record.parent === undefined ? savedParent() && issues.recordOf(savedParent()) : record.parent);
  const parents = () => (parent() ? [parent()] : []);

  const readChildren = () => paged('issues', { projectId: record.projectId, id: record.view.id }, recordOfView)(Infinity);
  const savedChildren = cached(() => (record.isNew ? [] : readChildren()));
  function children() {
    const kept = savedChildren().filter((child) => child.parent === undefined);
    return [...kept, ...others().filter((other) => other.parent === record)];
  }

  const savedRelated = cached(() => (record.isNew ? [] : host.query('related', { id: record.view.id }).map(recordOfView)));
  function related() {
    const isLinked = new Map(savedRelated().map((other) => [other, true]));
    for (const [other, wanted] of record.links) isLinked.set(other, wanted);
    for (const other of others()) {
      if (other.links.has(record)) isLinked.set(other, other.links.get(record));
    }
    return [...isLinked.keys()].filter((other) => isLinked.get(other));
  }
  function relate(other, isLinked) {
    // A new issue holds the link, so that it goes along with its creation.
    const [holder, target] = other.isNew && !record.isNew ? [other, record] : [record, other];
    holder.touch();
    target.touch();
    target.links.delete(holder);
    holder.links.set(target, isLinked);
  }

  const set = (name, records, add, remove) => new EntitySet(() => records().map(({ entity }) => entity), {
    name,
    accept: (issue) => issues.recordOf(issue).entity,
    add(issue) {
      if (issue === record.entity) throw new Error('An issue cannot be linked to itself.');
      add(issues.recordOf(issue));
    },
    remove: (issue) => remove(issues.recordOf(issue)),
  });
  // Other link types read as undefined, which YouTrack's scripts test for.
  return new Proxy({
    'subtask of': set('subtask of', parents, (other) => setParent(record, other), () => setParent(record, null)),
    'parent for': set('parent for', children, (other) => setParent(other, record), (other) => setParent(other, null)),
    'relates to': set('relates to', related, (other) => relate(other, true), (other) => relate(other, false)),
  }, {
    set(target, name) { throw new TypeError(`issue.links['${String(name)}'] cannot be assigned. Use its add, delete and clear.`); },
  });
};

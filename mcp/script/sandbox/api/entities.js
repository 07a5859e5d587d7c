// @jetbrains/youtrack-scripting-api/entities, over Backlog.
'use strict';

const { stub } = require('./unsupported');

// Each is loaded when a script first names it.
const OFFERED = {
  Issue: () => require('./issue').Issue,
  IssueComment: () => require('./comment').IssueComment,
  Project: () => require('./project').Project,
  ProjectCustomField: () => require('./project').ProjectField,
  User: () => require('./user').User,
  Article: () => require('./article').Article,
  Set: () => require('./set').EntitySet,
};
for (const name of ['Field', 'State', 'EnumField', 'OwnedField', 'ProjectVersion']) OFFERED[name] = () => require('./values').FieldValue;

const ALTERNATIVES = {
  Tag: 'Tags are categories of a project: use issue.tags and issue.addTag(name).',
  UserGroup: 'Use project.users.',
  Agile: "Sprints are milestones: use issue.fields['Fix versions'].",
  Sprint: "Sprints are milestones: use issue.fields['Fix versions'].",
  SavedQuery: "Use require('backlog').get_issues.",
  IssueWorkItem: "Backlog keeps only a total: use issue.fields['Spent time'].",
};

module.exports = new Proxy({}, {
  get(target, name) {
    if (Object.hasOwn(OFFERED, name)) return OFFERED[name]();
    if (typeof name !== 'string' || !/^[A-Z]/.test(name)) return target[name];
    return stub(`entities.${name}`, ALTERNATIVES[name] ?? `The entities are ${Object.keys(OFFERED).join(', ')}; require('backlog') reaches the rest of Backlog.`);
  },
});

// @jetbrains/youtrack-scripting-api/entities, over Backlog.
'use strict';

const { stub } = require('./unsupported');
const { Article } = require('./article');
const { Attachment } = require('./attachment');
const { IssueComment } = require('./comment');
const { Issue } = require('./issue');
const { Project, ProjectField } = require('./project');
const { EntitySet } = require('./set');
const { User } = require('./user');
const { FieldValue } = require('./values');
const { IssueWorkItem } = require('./work-item');

const offered = {
  Issue, IssueComment, IssueWorkItem, Project, User, Article,
  IssueAttachment: Attachment,
  ArticleAttachment: Attachment,
  ProjectCustomField: ProjectField,
  Set: EntitySet,
  Field: FieldValue,
  State: FieldValue,
  EnumField: FieldValue,
  OwnedField: FieldValue,
  ProjectVersion: FieldValue,
};

const TAGS = 'Tags are categories of a project: use issue.tags and issue.addTag(name).';
const SPRINTS = "Sprints are milestones: use issue.fields['Fix versions'].";
const ALTERNATIVES = {
  Tag: TAGS,
  IssueTag: TAGS,
  Agile: SPRINTS,
  Sprint: SPRINTS,
  UserGroup: 'Use project.users.',
  SavedQuery: 'Pass the query itself to search.',
};
const ANY_OTHER = `The entities are ${Object.keys(offered).join(', ')}; require('backlog') reaches the rest of Backlog.`;

module.exports = new Proxy(offered, {
  get(target, name) {
    const isUnknownType = typeof name === 'string' && /^[A-Z]/.test(name) && !Object.hasOwn(target, name);
    return isUnknownType ? stub(`entities.${name}`, ALTERNATIVES[name] ?? ANY_OTHER) : target[name];
  },
});

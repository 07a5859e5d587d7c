// An issue as a script sees it. Its waiting changes are in issue-record.js.
'use strict';

const host = require('./host');
const dateTime = require('./date-time');
const extensions = require('./extensions');
const { attachmentsOf } = require('./attachment');
const { IssueComment } = require('./comment');
const { Entity, ID, PLACEHOLDER, NOTHING_LIKE_IT, SEEN_BY_ALL, finish, ignoreRules, listOf, needText } = require('./entity');
const { QUERIES, fieldsProxy } = require('./issue-fields');
const { IssueRecord } = require('./issue-record');
const { linksOf } = require('./links');
const { Period } = require('./period');
const { projectById, needProject } = require('./project');
const { kinds } = require('./references');
const { setOf, paged, EntitySet } = require('./set');
const { cached } = require('./transaction');
const { User, wrapUser, checkAuthor } = require('./user');
const { IssueWorkItem } = require('./work-item');

const records = new WeakMap();
const byKey = new Map();

// Takes an issue or its key.
function recordOf(issue) {
  const isKey = typeof issue === 'string';
  const record = records.get(isKey ? Issue.findById(issue) : issue);
  if (!record) throw new TypeError(`An issue is needed, and ${isKey ? `there is no ${issue}` : `it was ${issue}`}.`);
  return record;
}

function wrap(view) {
  if (!view) return null;
  if (!byKey.has(view.key)) byKey.set(view.key, new Issue(new IssueRecord(view.projectId, view)));
  const issue = byKey.get(view.key);
  recordOf(issue).offer(view);
  return issue;
}

const byId = (id) => wrap(host.query('issue', { name: String(id) }));

class Issue extends Entity {
  #record;
  #fields;
  #links;
  #comments;
  #resolvedAt;
  #wrapAttachment;

  // Scripts pass the three values, or one object that has them. For an issue that exists, wrap passes its record.
  constructor(reporter, project, summary) {
    super();
    if (reporter instanceof IssueRecord) {
      this.#adopt(reporter);
      return;
    }
    const given = project === undefined && reporter?.project ? reporter : { reporter, project, summary };
    checkAuthor(given.reporter, 'Creating an issue');
    this.#adopt(new IssueRecord(needProject(given.project)[ID]));
    this.summary = given.summary ?? null;
  }

  #adopt(record) {
    this.#record = record;
    records.set(this, record);
    record.entity = this;
    record.created = (key) => {
      record.ref = key;
      byKey.set(key, this);
    };
  }

  static findById(id) {
    const known = byKey.get(id);
    return known && recordOf(known).isCurrent ? known : byId(needText(id, "An issue's id"));
  }

  static findByExtensionProperties(values) { return extensions.find('Issue', values); }

  get [ID]() {
    this.#record.sentRef();
    return this.#record.view.id;
  }

  get [PLACEHOLDER]() { return this.isNew ? this.#record.placeholder : undefined; }
  get id() { return this.#record.sentRef(); }
  get idReadable() { return this.id; }
  get url() { return `${host.task.run.spaceURL}/view/${this.id}`; }
  get numberInProject() { return Number(this.id.split('-').pop()); }
  get isNew() { return this.#record.isNew; }
  get isReported() { return true; }
  get isUsingMarkdown() { return this.project.isUsingMarkdown; }

  get project() { return projectById(this.#record.projectId); }
  set project(project) {
    throw host.notSupported('Moving an issue to another project', 'Create a new issue there, and close this one.');
  }

  get summary() { return this.#base.summary.get(this.#record); }
  set summary(text) { this.#base.summary.set(this.#record, text); }
  get description() { return this.#base.description.get(this.#record); }
  set description(text) { this.#base.description.set(this.#record, text); }

  get reporter() { return this.isNew ? User.current : wrapUser(this.#record.view.createdBy); }
  get updatedBy() { return wrapUser(this.#record.view.updatedBy) ?? this.reporter; }
  get created() { return this.#record.view.created; }
  get updated() { return this.#record.view.updated; }
  get isResolved() { return this.#base.status.get(this.#record).isResolved; }

  // Backlog keeps no such time, so the parent finds it in the issue's history.
  get resolved() {
    if (!this.isResolved) return null;
    const wasResolved = this.#base.status.original(this.#record).isResolved;
    if (!wasResolved) return Date.now();
    this.#resolvedAt ??= cached(() => host.query('resolvedAt', { id: this[ID] }) ?? this.created);
    return this.#resolvedAt();
  }

  get #base() { return this.#record.fields.base; }
  get extensionProperties() { return extensions.propertiesOf('Issue', this); }

  get fields() {
    this.#fields ??= fieldsProxy(this.#record);
    return this.#fields;
  }

  get links() {
    this.#links ??= linksOf(this.#record, { recordOf, wrap, byId });
    return this.#links;
  }

  get attachments() {
    this.#wrapAttachment ??= attachmentsOf({ issue: this });
    return setOf('attachments', () => this.#record.view.attachments.map(this.#wrapAttachment));
  }

  is(field, value) { return QUERIES.is(this.#record, field, value); }
  was(field, value) { return QUERIES.was(this.#record, field, value); }
  becomes(field, value) { return QUERIES.becomes(this.#record, field, value); }
  isChanged(field) { return QUERIES.isChanged(this.#record, field); }
  oldValue(field) { return QUERIES.oldValue(this.#record, field); }
  required(field, message) { QUERIES.required(this.#record, field, message); }
  canBeReadBy(field, user) { return QUERIES.canBeReadBy(this.#record, field, user); }
  canBeWrittenBy(field, user) { return QUERIES.canBeWrittenBy(this.#record, field, user); }

  get tags() { return this.#base.category.get(this.#record); }
  set tags(tags) { this.#base.category.set(this.#record, tags); }
  hasTag(name) { return this.#base.category.current(this.#record).includes(this.#base.category.choices.find(name)); }
  tag(tag) { this.addTag(tag); }
  untag(tag) { this.removeTag(tag); }

  addTag(name) {
    const tag = this.#base.category.accept(name);
    this.tags.add(tag);
    return tag;
  }

  removeTag(name) {
    if (!this.hasTag(name)) return null;
    const tag = this.#base.category.accept(name);
    this.tags.delete(tag);
    return tag;
  }

  get comments() {
    const record = this.#record;
    const wrapComment = (view) => new IssueComment(this, view);
    this.#comments ??= cached(() => (record.isNew ? [] : paged('comments', { id: record.view.id }, wrapComment)));
    return new EntitySet(this.#comments, { name: 'comments', unsent: () => record.comments.map(({ entity }) => entity) });
  }

  // Takes the two values, or one object that has them and may have notify.
  addComment(text, author) {
    const given = typeof text === 'object' && text !== null ? text : { text, author };
    checkAuthor(given.author, 'Commenting');
    /** @type {Record<string, any>} */
    const view = { text: needText(given.text, "A comment's text"), created: Date.now(), updated: Date.now() };
    if (view.text.trim() === '') throw new TypeError('A comment needs some text.');
    if (given.notify != null) {
      const { assignee } = this.#base;
      view.notify = listOf(given.notify).map((user) => assignee.encode(assignee.accept(user)));
    }
    view.sent = ({ id }) => { view.id = id; };
    view.entity = new IssueComment(this, view);
    this.#record.touch();
    this.#record.comments.push(view);
    return view.entity;
  }

  // Backlog has no work log: the minutes join the actual hours, and a comment tells of them.
  addWorkItem(description, date, author, duration) {
    const given = typeof description === 'object' && description !== null ? description : { description, date, author, duration };
    checkAuthor(given.author, 'Logging work');
    const item = new IssueWorkItem(given.description, given.date, given.duration);
    const day = dateTime.format(item.date, 'yyyy-MM-dd');
    this.#record.logWork(item.duration);
    this.addComment(`${day} +${Period.ofHours(item.duration / 60)} ${item.description ?? ''}`.trim());
    return item;
  }

  isVisibleTo(user) { return user === User.current || this.project.users.has(user); }
  toJSON() { return this.id; }
  toString() { return this.id; }
}
finish(Issue, {
  applyCommand: "Set issue.fields, or use require('backlog').update_issue.",
  'workItems editedWorkItems': "Backlog keeps only a total: use issue.fields['Spent time'].",
  'addAttachment clearAttachments': "Pass files to require('backlog').update_issue.",
  copy: 'Use new entities.Issue(ctx.currentUser, project, summary), and set its fields.',
  setDefaultFieldValues: 'Set each of issue.fields.',
  'permittedGroup permittedGroups permittedUsers customerGroups': SEEN_BY_ALL,
  'votes voters watchers isStarred': "Use the watching tools of require('backlog').",
  'pullRequests vcsChanges': "Use the pull request tools of require('backlog').",
  'boards sprints ganttCharts': "Sprints are milestones: use issue.fields['Fix versions'].",
  'duplicateRoot mentionedInIssues mentionedInIssueComments': "Use issue.links['relates to'].",
  'becomesResolved becomesUnresolved becomesReported editedComments':
    "A tool does not react to a change; use issue.becomes('State', value) for its own.",
  pinnedComments: 'Use issue.comments.',
  pluggedAttributes: 'Use issue.extensionProperties.',
  'draftId externalId externalUrl renderMarkup wikify': NOTHING_LIKE_IT,
  'channel ccUsers unauthenticatedReporter pauseSLA resumeSLA afterMinutes': NOTHING_LIKE_IT,
});
ignoreRules(Issue);
host.refuse(Issue, 'Issue.', {
  'createDraft createSharedDraft': 'Backlog has no drafts. Use new entities.Issue(ctx.currentUser, project, summary).',
});

// A name that the class lacks may be a field's: issue.State is issue.fields.State.
Object.setPrototypeOf(Issue.prototype, new Proxy(Object.create(Entity.prototype), {
  get(target, name, issue) {
    const mayBeField = !(name in target) && records.has(issue);
    return mayBeField ? issue.fields[name] : Reflect.get(target, name, issue);
  },
  set(target, name, value, issue) {
    if (!(name in issue.fields)) return Reflect.set(target, name, value, issue);
    issue.fields[name] = value;
    return true;
  },
}));

kinds.Issue = { type: Issue, byId, wrap };
exports.Issue = Issue;

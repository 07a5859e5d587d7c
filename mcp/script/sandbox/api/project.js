// A project, its team and its fields.
'use strict';

const host = require('./host');
const extensions = require('./extensions');
const { Entity, ID, NOTHING_LIKE_IT, SEEN_BY_ALL, finish, interning, needText } = require('./entity');
const { fieldsOf } = require('./fields');
const { kinds } = require('./references');
const { EntitySet, setOf, paged } = require('./set');
const { cached, pending } = require('./transaction');
const { wrapUser } = require('./user');

class ProjectField extends Entity {
  #project;
  #named;
  #field;

  // named is a field, or an alias of one.
  constructor(project, named) {
    super();
    this.#project = project;
    this.#named = named;
    this.#field = named.field ?? named;
  }

  get name() { return this.#named.name; }
  get localizedName() { return this.name; }
  get typeName() { return this.#named.typeName; }
  get project() { return this.#project; }

  get values() {
    if (this.#field.key === 'assignee') return this.#project.users;
    return setOf('values', () => this.#field.choices?.all() ?? []);
  }

  findValueByName(name) { return this.#field.choices?.find(name) ?? null; }
  findValueByLogin(login) { return this.#project.users.find((user) => user.login === login) ?? null; }
  getPossibleValuesForIssue() { return this.values; }
  getValuePresentation(issue) { return String(issue.fields[this.name] ?? ''); }
  isVisibleInIssue(issue) { return this.name in issue.fields; }
  toJSON() { return this.name; }
  toString() { return this.name; }
}
finish(ProjectField, {
  'createValue addValue': "Use the milestone and project tools of require('backlog').",
  findValueByOrdinal: 'Use field.values.get(index).',
  'isValuePermittedInIssue valuesCondition': 'Any of field.values is permitted.',
  'becomesVisibleInIssue becomesInvisibleInIssue': 'Use field.isVisibleInIssue(issue).',
  'defaultValues defaultUsers nullValueText getBackgroundColor getForegroundColor': NOTHING_LIKE_IT,
});

class Team extends Entity {
  #project;

  constructor(project) {
    super();
    this.#project = project;
  }

  get name() { return this.#project.name; }
  get users() { return this.#project.users; }
  toJSON() { return { name: this.name, users: this.users }; }
}
finish(Team, {
  notifyAllUsers: 'Use issue.addComment({ text, notify: project.users }).',
  'description isAllUsersGroup isAutoJoin customerGroupProjects': NOTHING_LIKE_IT,
});

class Project extends Entity {
  #view;
  #team = new Team(this);
  #issues = cached(() => paged('issues', this.#query, kinds.Issue.wrap));
  #issueCount = cached(() => host.query('countIssues', this.#query));
  #articles = cached(() => host.query('articles', this.#query).map(kinds.Article.wrap));
  #users = cached(() => host.query('members', this.#query).map(wrapUser));
  #internField = interning((named) => new ProjectField(this, named));

  constructor(view) {
    super();
    if (!view?.id) throw host.notSupported('new Project()', "Use the project tools of require('backlog').");
    this.#view = view;
  }

  static findByKey(key) { return wrap(host.query('project', { name: needText(key, "A project's key") })); }
  static findByName(name) { return Project.findByKey(name); }
  static get all() { return setOf('Project.all', cached(() => host.query('projects').map(wrap))); }
  static findByExtensionProperties(values) { return extensions.find('Project', values); }

  get #query() { return { projectId: this.#view.id }; }
  get [ID]() { return this.#view.id; }
  get key() { return this.#view.key; }
  get shortName() { return this.#view.key; }
  get name() { return this.#view.name; }
  get isArchived() { return this.#view.archived; }
  get isUsingMarkdown() { return this.#view.markdown; }
  get url() { return `${host.task.run.spaceURL}/projects/${this.key}`; }
  get extensionProperties() { return extensions.propertiesOf('Project', this); }

  // The script's new issues or articles in this project, which Backlog does not have yet.
  #unsent(method) {
    const isOurs = (record) => record.isNew && record.method === method && record.projectId === this[ID];
    return [...pending].filter(isOurs).map(({ entity }) => entity);
  }

  get issues() {
    return new EntitySet(this.#issues, { name: 'issues', count: this.#issueCount, unsent: () => this.#unsent('issue') });
  }

  get articles() { return new EntitySet(this.#articles, { name: 'articles', unsent: () => this.#unsent('article') }); }
  get users() { return setOf('users', this.#users); }
  get team() { return this.#team; }

  get fields() {
    const fields = fieldsOf(this[ID]);
    return setOf('fields', () => fields.all(fields.definitions()).map((named) => this.#internField(named, named)));
  }

  findFieldByName(name) {
    const fields = fieldsOf(this[ID]);
    const named = fields.find(needText(name, "A field's name"), fields.definitions());
    return named ? this.#internField(named, named) : null;
  }

  toJSON() { return this.key; }
  toString() { return this.key; }
}
finish(Project, {
  leader: 'Backlog has no single leader. Use project.users.',
  description: "Backlog's projects have none. Use the wiki's Home page, in project.articles.",
  newDraft: 'Backlog has no drafts. Use new entities.Issue(ctx.currentUser, project, summary).',
  'changesProcessors sharedChangesProcessors': "Use the pull request tools of require('backlog').",
  isTimeTrackingEnabled: "Use require('backlog').get_project, which shows the project's features.",
  defaultVisibilityGroup: SEEN_BY_ALL,
  'intervalToWorkingMinutes workItemAttributes findWorkItemAttributeByName': NOTHING_LIKE_IT,
  'notificationEmail projectType isAgent iconUrl': NOTHING_LIKE_IT,
});

const known = new Map();

function wrap(view) {
  if (!view) return null;
  if (!known.has(view.id)) known.set(view.id, new Project(view));
  return known.get(view.id);
}

const projectById = (id) => known.get(id) ?? wrap(host.query('project', { id }));

// Takes a project or its key.
function needProject(project) {
  const isKey = typeof project === 'string';
  const found = isKey ? Project.findByKey(project) : project;
  if (found instanceof Project) return found;
  throw new TypeError(`A project is needed, and ${isKey ? `there is no ${project}` : `it was ${project}`}.`);
}

kinds.Project = { type: Project, byId: projectById, need: needProject };
module.exports = { Project, ProjectField, needProject, projectById };

'use strict';

const host = require('./host');
const { cached, pending } = require('./transaction');
const { Entity, ID, finish, interning, needText } = require('./entity');
const { EntitySet, setOf, paged } = require('./set');
const { wrapUser } = require('./user');
const { fieldsOf } = require('./fields');

class ProjectField extends Entity {
  #project;
  #name;
  #field;

  constructor(project, named) {
    super();
    this.#project = project;
    this.#name = named.name;
    this.#field = named.field ?? named;
  }

  get name() { return this.#name; }
  get localizedName() { return this.#name; }
  get project() { return this.#project; }
  get values() { return this.#field.key === 'assignee' ? this.#project.users : setOf('values', () => this.#field.choices?.all() ?? []); }
  findValueByName(name) { return this.#field.choices?.find(name) ?? null; }
  findValueByLogin(login) { return this.#project.users.find((user) => user.login === login) ?? null; }
  getValuePresentation(issue) { return String(issue.fields[this.#name] ?? ''); }
  toJSON() { return this.#name; }
  toString() { return this.#name; }
}
finish(ProjectField, { 'createValue addValue': "Use the milestone and project tools of require('backlog')." });

class Project extends Entity {
  #view;
  #lists;

  constructor(view) {
    super();
    if (!view?.id) throw host.notSupported('new Project()', "Use the project tools of require('backlog').");
    this.#view = view;
    const query = { projectId: view.id };
    this.#lists = {
      issues: cached(() => paged('issues', query, require('./issue').wrapIssue)),
      count: cached(() => host.query('countIssues', query)),
      articles: cached(() => host.query('articles', query).map(require('./article').wrapArticle)),
      users: cached(() => host.query('members', query).map(wrapUser)),
      field: interning((named) => new ProjectField(this, named)),
    };
  }

  static findByKey(key) { return wrap(host.query('project', { name: needText(key, "A project's key") })); }
  static findByName(name) { return Project.findByKey(name); }
  static get all() { return setOf('Project.all', cached(() => host.query('projects').map(wrap))); }
  static findByExtensionProperties(values) { return require('./extensions').find('Project', values); }

  get [ID]() { return this.#view.id; }
  get key() { return this.#view.key; }
  get shortName() { return this.#view.key; }
  get name() { return this.#view.name; }
  get isArchived() { return this.#view.archived; }
  get url() { return `${host.task.run.spaceURL}/projects/${this.key}`; }
  get extensionProperties() { return require('./extensions').propertiesOf('Project', this); }

  #unsent(method) {
    return () => [...pending].filter((record) => record.isNew && record.method === method && record.projectId === this[ID]).map(({ entity }) => entity);
  }

  get issues() { return new EntitySet(this.#lists.issues, { name: 'issues', count: this.#lists.count, unsent: this.#unsent('issue') }); }
  get articles() { return new EntitySet(this.#lists.articles, { name: 'articles', unsent: this.#unsent('article') }); }
  get users() { return setOf('users', this.#lists.users); }
  get team() { return Object.freeze({ name: this.name, users: this.users }); }

  get fields() {
    const fields = fieldsOf(this[ID]);
    return setOf('fields', () => fields.all(fields.definitions()).map((named) => this.#lists.field(named, named)));
  }

  findFieldByName(name) {
    const fields = fieldsOf(this[ID]);
    const named = fields.find(needText(name, "A field's name"), fields.definitions());
    return named ? this.#lists.field(named, named) : null;
  }

  toJSON() { return this.key; }
  toString() { return this.key; }
}
finish(Project, {
  leader: 'Backlog has no single leader. Use project.users.',
  description: "Backlog's projects have none. Use the wiki's Home page, in project.articles.",
  'changesProcessors intervalToWorkingMinutes workItemAttributes findWorkItemAttributeByName notificationEmail projectType': 'Backlog has nothing like it.',
});

const known = new Map();
function wrap(view) {
  if (view && !known.has(view.id)) known.set(view.id, new Project(view));
  return view ? known.get(view.id) : null;
}

function needProject(project) {
  const found = typeof project === 'string' ? Project.findByKey(project) : project;
  if (!(found instanceof Project)) throw new TypeError(`A project is needed, and ${typeof project === 'string' ? `there is no ${project}` : `it was ${project}`}.`);
  return found;
}

Object.assign(exports, { Project, ProjectField, needProject, projectById: (id) => known.get(id) ?? wrap(host.query('project', { id })) });

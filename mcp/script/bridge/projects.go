package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
)

type projectView struct {
	ID       int64  `json:"id"`
	Key      string `json:"key"`
	Name     string `json:"name"`
	Archived bool   `json:"archived"`
	Markdown bool   `json:"markdown"`
}

func viewProject(project backlog.Project) projectView {
	return projectView{project.ID, project.Key, project.Name, project.Archived, project.TextFormat == "markdown"}
}

func (b *Bridge) project(ctx context.Context, in query) (_ *projectView, err error) {
	var project backlog.Project
	if in.ID != 0 {
		project, err = b.session.ProjectByID(ctx, in.ID)
	} else {
		project, err = b.session.Project(ctx, in.Name)
		if errors.Is(err, backlog.ErrUnknownName) {
			return nil, nil
		}
	}
	if err != nil {
		return nil, unlessMissing(err)
	}
	return new(viewProject(project)), nil
}

func (b *Bridge) projects(ctx context.Context, _ query) ([]projectView, error) {
	projects, err := b.session.Projects().All(ctx)
	return slice.Map(projects, viewProject), err
}

func (b *Bridge) customFields(ctx context.Context, in query) ([]customView, error) {
	project, err := b.session.ProjectByID(ctx, in.ProjectID)
	if err != nil {
		return nil, err
	}
	fields, err := b.session.CustomFields(project.Key).All(ctx)
	return slice.Map(fields, func(field backlog.CustomField) customView {
		view := viewField(field.Item, field.Type)
		view.Required = field.Required
		return view
	}), err
}

// value finds one value by any name that the built-in tools take. An unknown name lists the choices.
func (b *Bridge) value(ctx context.Context, in query) (valueView, error) {
	if text.Tidy(in.Name) == "" {
		return valueView{}, backlog.Errorf(backlog.BadInput, "A name is needed, and it was empty.")
	}
	found, err := b.values(ctx, in)
	if err != nil {
		return valueView{}, err
	}
	return found[0], nil
}

// values lists what a field can hold, or with a Name the one value that it names.
func (b *Bridge) values(ctx context.Context, in query) ([]valueView, error) {
	project, err := b.session.ProjectByID(ctx, in.ProjectID)
	if err != nil {
		return nil, err
	}
	switch in.Kind {
	case "status":
		return choose(ctx, b.session.Statuses(project.Key), in.Name, viewNamed)
	case "type":
		return choose(ctx, b.session.IssueTypes(project.Key), in.Name, viewNamed)
	case "priority":
		return choose(ctx, b.session.Priorities(), in.Name, viewNamed)
	case "resolution":
		return choose(ctx, b.session.Resolutions(), in.Name, viewNamed)
	case "category":
		return choose(ctx, b.session.Categories(project.Key), in.Name, viewNamed)
	case "version":
		view, err := b.viewer(ctx)
		if err != nil {
			return nil, err
		}
		if in.Name == "" {
			return choose(ctx, b.session.Versions(project.Key), "", view.version)
		}
		version, err := search.Milestone(ctx, b.session, project, in.Name)
		return []valueView{view.version(version)}, err
	}
	fields := b.session.CustomFields(project.Key)
	found, err := options(ctx, fields, in)
	if errors.Is(err, backlog.ErrUnknownName) {
		return options(ctx, fields.Fresh(), in)
	}
	return found, err
}

func choose[T backlog.Named](ctx context.Context, lookup backlog.Lookup[T], name string, view func(T) valueView) ([]valueView, error) {
	if name != "" {
		item, err := lookup.Find(ctx, name)
		return []valueView{view(item)}, err
	}
	items, err := lookup.All(ctx)
	return slice.Map(items, view), err
}

func options(ctx context.Context, fields backlog.Lookup[backlog.CustomField], in query) ([]valueView, error) {
	field, err := fields.Find(ctx, fmt.Sprintf("(id %d)", in.ID))
	if err != nil || in.Name == "" {
		return slice.Map(field.Options, viewNamed), err
	}
	option, err := backlog.Match(field.Options, in.Name, "option of "+field.Name)
	return []valueView{viewNamed(option)}, err
}

func (b *Bridge) myself(ctx context.Context, _ query) (*userView, error) {
	user, err := b.session.Myself(ctx)
	return viewUser(user), err
}

// language is the current user's, who by default has the space's.
func (b *Bridge) language(ctx context.Context, _ query) (string, error) {
	user, err := backlog.Get[struct {
		ID       int64  `json:"id"`
		Language string `json:"lang"`
	}](ctx, b.session, "/users/myself")
	if err != nil || user.Language != "" {
		return user.Language, err
	}
	space, err := b.session.Space(ctx)
	return space.Language, err
}

func (b *Bridge) zone(ctx context.Context, _ query) (string, error) {
	space, err := b.session.Space(ctx)
	return space.Timezone, err
}

// users finds by name, login, e-mail address or id among everyone whom the account can list.
func (b *Bridge) users(ctx context.Context, in query) (_ []*userView, err error) {
	if b.people == nil {
		if b.people, err = search.People(ctx, b.session, nil); err != nil {
			b.people = nil
			return nil, err
		}
	}
	users := b.people
	// A login or an id is exact, where a name may be shared.
	isExact := func(user backlog.User) bool { return user.ID == in.ID || in.Name != "" && user.Login == in.Name }
	if exact := slices.IndexFunc(users, isExact); exact >= 0 {
		return []*userView{viewUser(users[exact])}, nil
	}
	return slice.Map(backlog.Matches(users, in.Name), viewUser), nil
}

func (b *Bridge) members(ctx context.Context, in query) ([]*userView, error) {
	project, err := b.session.ProjectByID(ctx, in.ProjectID)
	if err != nil {
		return nil, err
	}
	members, err := b.session.Members(project.Key).All(ctx)
	return slice.Map(members, viewUser), err
}

func (b *Bridge) member(ctx context.Context, in query) (*userView, error) {
	project, err := b.session.ProjectByID(ctx, in.ProjectID)
	if err != nil {
		return nil, err
	}
	member, err := b.session.Member(ctx, project.Key, in.Name)
	return viewUser(member), err
}

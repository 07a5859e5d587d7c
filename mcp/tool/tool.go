// Package tool says what a tool is: its spec, its schema, its arguments, and what it sees of a call.
package tool

import (
	"context"
	"encoding/json"
	"reflect"
	"sync"

	"backlog-mcp/mcp/change"
)

// Spec is what a client is told about a tool, apart from its arguments.
type Spec struct {
	Name, Description string
	// Purpose says in a few words what the tool does, for the window. Its Japanese is in the translations.
	Purpose string
	// Destructive marks a tool that can overwrite or delete. Idempotent marks
	// one that changes nothing more when repeated.
	Destructive, Idempotent bool
	// NeedsIndex marks a tool that is listed only where a space has a local index.
	NeedsIndex bool
	// Structured sends the result as structuredContent too.
	Structured bool
	// Output makes a built-in tool's OutputSchema, for the connections that ask for one.
	Output func() json.RawMessage

	// The rest is for custom tools.
	Package, Title          string
	OpenWorld, ReturnDirect bool
	OutputSchema            json.RawMessage
}

// Tool is one thing that a client can call.
type Tool struct {
	Spec
	// Writes is whether the tool may change anything in Backlog.
	Writes bool

	schema func() json.RawMessage
	bind   func(Arguments) (Bound, error)
}

// Bound is a tool with decoded arguments.
type Bound struct {
	// Refs are the arguments that name something in Backlog.
	Refs []string
	// One of these is set, by the kind of tool.
	Read   func(context.Context, *Call) (any, error)
	Plan   func(context.Context, *Call) ([]change.Change, error)
	Script func(context.Context, *ScriptCall) (any, error)
}

// InputSchema returns the JSON Schema of the tool's arguments.
func (t Tool) InputSchema() json.RawMessage { return t.schema() }

// Bind checks and decodes a call's arguments.
func (t Tool) Bind(given Arguments) (Bound, error) { return t.bind(given) }

// WithSpaceArgument returns the tool with one more argument in its schema, which picks one of several spaces.
func (t Tool) WithSpaceArgument(hosts []string) Tool {
	plain := t.schema
	t.schema = func() json.RawMessage { return withSpaceArgument(plain(), hosts) }
	return t
}

// Read makes a tool that changes nothing. The struct In gives both its schema
// and its decoding, by these tags:
//
//	json:"name"        the argument's name
//	doc:"..."          its description
//	enum:"a,b"         the values it takes, in any case or width
//	arg:"required,ref" ref marks a key, id or URL: a URL picks the space, and the log shows it
//	arg:"literal"      the texts null and undefined are values here; elsewhere they count as not given
//	alias:"other"      another name that is accepted, but not listed
func Read[In, Out any](spec Spec, run func(context.Context, *Call, In) (Out, error)) Tool {
	spec.Idempotent = true
	return typed(spec, false, func(input In) Bound {
		return Bound{Read: func(ctx context.Context, call *Call) (any, error) { return run(ctx, call, input) }}
	})
}

// Write makes a tool that changes Backlog. Its plan only reads, and returns the
// changes as data. Package commit checks access, asks for approval and makes them.
func Write[In any](spec Spec, plan func(context.Context, *Call, In) ([]change.Change, error)) Tool {
	return typed(spec, true, func(input In) Bound {
		return Bound{Plan: func(ctx context.Context, call *Call) ([]change.Change, error) {
			changes, err := plan(ctx, call, input)
			if repeatable, ok := any(input).(interface{ isAgain() bool }); ok && repeatable.isAgain() {
				for i := range changes {
					changes[i].Again = true
				}
			}
			return changes, err
		}}
	})
}

// Repeatable goes into the input of a tool that creates, posts or adds something.
// Without it set, the same request within ten minutes is taken for a repeat and not made twice.
type Repeatable struct {
	Again Flag `json:"again"`
}

func (r Repeatable) isAgain() bool { return r.Again == Yes }

func typed[In any](spec Spec, writes bool, with func(In) Bound) Tool {
	shape := sync.OnceValue(func() object { return objectOf(reflect.TypeFor[In]()) })
	return Tool{
		Spec: spec, Writes: writes,
		schema: sync.OnceValue(func() json.RawMessage { return shape().schema() }),
		bind: func(given Arguments) (Bound, error) {
			var input In
			refs, err := decode(shape(), given, &input)
			if err != nil {
				return Bound{}, err
			}
			bound := with(input)
			bound.Refs = refs
			return bound, nil
		},
	}
}

// Custom makes a tool with a schema of its own. run checks its arguments.
func Custom(spec Spec, writes bool, schema json.RawMessage, run func(context.Context, *ScriptCall, json.RawMessage) (any, error)) Tool {
	return Tool{
		Spec: spec, Writes: writes,
		schema: func() json.RawMessage { return schema },
		bind: func(given Arguments) (Bound, error) {
			raw, err := json.Marshal(given)
			return Bound{Script: func(ctx context.Context, call *ScriptCall) (any, error) { return run(ctx, call, raw) }}, err
		},
	}
}

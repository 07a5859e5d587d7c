package doctor

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/host"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/space"
	"backlog-mcp/mcp/tool"
)

// A paid plan needs some seconds. A free plan needs to wait for its rate limit once or twice.
const fullTimeout = 4 * time.Minute

// RunFull makes the checks of Run. Then, in each space, it runs every reading tool and tests what
// the program assumes of Backlog. It only reads, and progress, if set, hears of each step.
//
// The checks hold verdicts, counts and the names of Backlog's fields, but no name, key,
// address or text from the space or this computer. Their Report can go into a bug report.
func RunFull(ctx context.Context, host *host.Host, progress func(done, total int)) []Check {
	checks := Run(ctx, host)
	for i, check := range checks {
		checks[i] = check.anonymous()
	}
	state, err := host.Spaces.State()
	if err != nil || !state.On {
		return checks
	}
	tools := slices.DeleteFunc(host.Pipeline.List(ctx, pipeline.Filter{}), func(listed tool.Tool) bool { return listed.Writes })
	spaces := state.Offered()
	done, total := 0, len(spaces)*(1+len(tools)+len(assumptions()))
	step := func() {
		done++
		if progress != nil {
			progress(done, total)
		}
	}
	for i, served := range spaces {
		number := strconv.Itoa(i + 1)
		err := safe.Do(func() error {
			surveyed, err := surveySpace(ctx, host, served, tools, step)
			if err == nil {
				checks = append(checks, found("space_surveyed", number, nil))
				checks = append(checks, surveyed...)
			}
			return err
		})
		if err != nil {
			checks = append(checks, found("space_not_surveyed", number, reasonOf(err)))
		}
	}
	return checks
}

func surveySpace(ctx context.Context, host *host.Host, served space.Served, tools []tool.Tool, step func()) ([]Check, error) {
	if err := reach(ctx, host.Spaces, served); err != nil && backlog.KindOf(err) != backlog.RateLimited {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, fullTimeout)
	defer cancel()
	client, err := host.Spaces.ClientAt(served.URL)
	if err != nil {
		return nil, err
	}
	s, err := takeSample(ctx, client, served.Guard())
	if err != nil {
		return nil, err
	}
	step()
	var checks []Check
	for _, reading := range tools {
		checks = append(checks, tryTool(ctx, host.Pipeline, served, reading, s))
		step()
	}
	for _, assumed := range assumptions() {
		checks = append(checks, assumed.check(ctx, s))
		step()
	}
	return append(checks, s.shapeChecks()...), nil
}

// reasonOf says only the kind of an error, as the activity log does, since its message may quote the space.
func reasonOf(err error) error {
	if err == nil {
		return nil
	}
	outcome, kind := pipeline.OutcomeOf(err)
	if kind == "" {
		return errors.New(string(outcome))
	}
	return errors.New(kind)
}

// anonymous leaves out hosts and paths. A cause may quote either, so it goes too.
func (c Check) anonymous() Check {
	standIns := map[string]string{"settings": "settings.json", "proxy": "(host)", "network": "(host)", "key": "(host)"}
	if standIn, private := standIns[c.Topic]; private {
		return found(c.Code, standIn, nil)
	}
	c.Cause = ""
	return c
}

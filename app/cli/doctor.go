package cli

import "backlog-mcp/app/doctor"

type doctorCmd struct{}

func (*doctorCmd) Run(env *environment) error {
	labels := map[doctor.Status]string{doctor.OK: "ok", doctor.Warning: "warning", doctor.Failed: "FAILED"}
	checks := doctor.Run(env.ctx, env.host(false))
	if err := env.ctx.Err(); err != nil {
		return err
	}
	var result error
	for _, check := range checks {
		env.say("%-8s %-9s %s", labels[check.Status], check.Topic, check.Detail)
		if check.Cause != "" {
			env.say("%18s Cause: %s", "", check.Cause)
		}
		if check.Fix != "" {
			env.say("%18s Fix: %s", "", check.Fix)
		}
		if check.Status == doctor.Failed {
			result = errReported
		}
	}
	return result
}

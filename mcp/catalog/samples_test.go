package catalog_test

// sample is a call that the walk over every tool makes. In Args, $URL stands
// for the space's address $FILE for a file that may be uploaded, and $VERSION for the current text_version.
type sample struct {
	Args string
	// Secret marks a call that aims at the project that the walk hides.
	Secret bool
	// Admin marks a call that needs an administrator's key.
	Admin bool
}

var samplesByTool = map[string][]sample{}

func addSamples(name string, samples ...sample) {
	samplesByTool[name] = append(samplesByTool[name], samples...)
}

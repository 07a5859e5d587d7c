package settings

import "slices"

// Index is what the user wants in a space's local index.
type Index struct {
	// Projects are ids. Empty stands for every project that is not hidden.
	Projects []int64 `json:"projects,omitempty"`
	// Files adds the text inside attachments.
	Files bool `json:"files,omitempty"`
}

// Has reports whether a project is among those chosen.
func (i Index) Has(projectID int64) bool {
	return len(i.Projects) == 0 || slices.Contains(i.Projects, projectID)
}

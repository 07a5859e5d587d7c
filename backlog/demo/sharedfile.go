package demo

import (
	"path"
	"slices"
)

type sharedFile struct {
	named
	ProjectID int64  `json:"projectId"`
	Type      string `json:"type"`
	Dir       string `json:"dir"`
	Size      *int   `json:"size"`
	audit

	file *attachment // nil for a directory
}

func (f *sharedFile) isFile() bool { return f.file != nil }

func (c *call) getDirectory() any {
	p := c.pathProject()
	dir := path.Join(append([]string{"/"}, c.segments[len(c.pattern)-1:]...)...)
	if dir != "/" {
		i := slices.IndexFunc(p.sharedFiles, func(f *sharedFile) bool { return f.Dir+f.Name == dir })
		if i < 0 {
			panic(notFound("directory"))
		} else if p.sharedFiles[i].isFile() {
			panic(badParameter("path"))
		}
		dir += "/"
	}
	inside := where(p.sharedFiles, func(f *sharedFile) bool { return f.Dir == dir })
	return window(c, inside, c.offset(), c.between("count", 1, 1000, 1000))
}

func (c *call) downloadSharedFile() any {
	return download{lookUp(where(c.pathProject().sharedFiles, (*sharedFile).isFile), c.argID("id"), "shared file").file}
}

// pathLinks finds the shared files linked to the issue or wiki page in the path.
func (c *call) pathLinks() (*[]*sharedFile, *project) {
	if c.segments[0] == "wikis" {
		w := c.pathWiki()
		return &w.SharedFiles, w.project
	}
	i := c.pathIssue()
	return &i.SharedFiles, i.project
}

func (c *call) getLinkedFiles() any {
	links, _ := c.pathLinks()
	return *links
}

func (c *call) linkFiles() any {
	links, p := c.pathLinks()
	files := pickAll(c, "fileId[]", where(p.sharedFiles, (*sharedFile).isFile))
	for _, file := range files {
		*links = append(without(*links, file), file)
	}
	return files
}

func (c *call) unlinkFile() any {
	links, _ := c.pathLinks()
	file := lookUp(*links, c.argID("id"), "shared file")
	*links = without(*links, file)
	return file
}

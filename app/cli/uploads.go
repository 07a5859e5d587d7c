package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"backlog-mcp/settings"
)

type uploadsCmd struct {
	List   uploadsListCmd   `cmd:"" default:"1" help:"List the folders."`
	Add    uploadsAddCmd    `cmd:"" help:"Let AI clients upload the files in a folder and below it."`
	Remove uploadsRemoveCmd `cmd:"" help:"Take a folder off the list."`
}

type uploadsListCmd struct{}

func (uploadsListCmd) Run(env *environment) error {
	stored, err := settings.Open(env.home).Load()
	if err != nil {
		return err
	}
	if len(stored.UploadFolders) == 0 {
		env.say("No folder is allowed for uploads. `backlog-mcp uploads add FOLDER` allows one.")
	}
	for _, folder := range stored.UploadFolders {
		env.say("%s", folder)
	}
	return nil
}

type uploadsAddCmd struct {
	Folder string `arg:""`
}

func (c *uploadsAddCmd) Run(env *environment) error {
	folder, err := filepath.Abs(c.Folder)
	// An empty argument, as from an unset variable, must not allow the current folder.
	if info, statErr := os.Stat(c.Folder); err != nil || statErr != nil || !info.IsDir() {
		return fmt.Errorf("%q is not a folder that can be read", c.Folder)
	}
	current, err := env.host(false).Store.Load()
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(current.UploadFolders, sameFolder(folder)) {
		question := fmt.Sprintf("Let AI clients upload any file in %s and below it, without asking?", folder)
		if err := env.confirmWidening(question); err != nil {
			return err
		}
	}
	return changeUploads(env, func(stored *settings.Settings) error {
		if !slices.ContainsFunc(stored.UploadFolders, sameFolder(folder)) {
			stored.UploadFolders = append(stored.UploadFolders, folder)
		}
		return nil
	})
}

type uploadsRemoveCmd struct {
	Folder string `arg:"" type:"path"`
}

func (c *uploadsRemoveCmd) Run(env *environment) error {
	return changeUploads(env, func(stored *settings.Settings) error {
		if !slices.ContainsFunc(stored.UploadFolders, sameFolder(c.Folder)) {
			return fmt.Errorf("%q is not an upload folder; `backlog-mcp uploads` lists them", c.Folder)
		}
		stored.UploadFolders = slices.DeleteFunc(stored.UploadFolders, sameFolder(c.Folder))
		return nil
	})
}

func sameFolder(folder string) func(string) bool {
	return func(other string) bool { return filepath.Clean(other) == filepath.Clean(folder) }
}

func changeUploads(env *environment, change func(*settings.Settings) error) error {
	if err := env.host(false).Store.Update(change); err != nil {
		return err
	}
	return uploadsListCmd{}.Run(env)
}

package file

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// spoolMemoryBytes is how much a spool holds before it moves to disk.
const spoolMemoryBytes = 256 << 10

// spool holds bytes for a while. Many go into a temporary file, which does not outlive the process.
type spool struct {
	memory []byte
	file   *os.File
	size   int64
	// err is a failure to write, which a download would otherwise blame on the network.
	err error
}

func (s *spool) Write(data []byte) (int, error) {
	if err := s.write(data); err != nil {
		s.err = fmt.Errorf("the temporary folder could not take the file: %w. The user can free some disk space", err)
		return 0, s.err
	}
	s.size += int64(len(data))
	return len(data), nil
}

func (s *spool) write(data []byte) error {
	if s.file == nil && len(s.memory)+len(data) <= spoolMemoryBytes {
		s.memory = append(s.memory, data...)
		return nil
	}
	if s.file == nil {
		file, err := createVanishingFile()
		if err != nil {
			return err
		}
		if _, err := file.Write(s.memory); err != nil {
			_ = file.Close()
			return err
		}
		s.file, s.memory = file, nil
	}
	_, err := s.file.WriteAt(data, s.size)
	return err
}

// all returns a reader of what has been written so far.
func (s *spool) all() *io.SectionReader {
	if s.file == nil {
		return io.NewSectionReader(bytes.NewReader(s.memory), 0, s.size)
	}
	return io.NewSectionReader(s.file, 0, s.size)
}

// Reset empties the spool, and gives its disk space back.
func (s *spool) Reset() {
	if s.file != nil {
		_ = s.file.Close()
	}
	*s = spool{}
}

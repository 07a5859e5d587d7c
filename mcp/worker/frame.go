package worker

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
)

// A frame is one byte for its kind, four for its length, and then its content.
// So a large file crosses the pipe as it is, without encoding or a second copy.
const (
	frameMessage byte = iota
	// frameTimeUp tells the child that it is about to be killed.
	frameTimeUp

	frameHeaderBytes = 5
	maxFrameBytes    = math.MaxInt32
)

func writeFrame(pipe io.Writer, kind byte, content []byte) error {
	if len(content) > maxFrameBytes {
		return fmt.Errorf("a message of %d MB is too large", len(content)>>20)
	}
	header := binary.BigEndian.AppendUint32([]byte{kind}, uint32(len(content)))
	if _, err := pipe.Write(header); err != nil {
		return err
	}
	_, err := pipe.Write(content)
	return err
}

func readFrame(pipe io.Reader, maxBytes int64) (kind byte, content []byte, err error) {
	var header [frameHeaderBytes]byte
	if _, err := io.ReadFull(pipe, header[:]); err != nil {
		return 0, nil, err
	}
	length := int64(binary.BigEndian.Uint32(header[1:]))
	if length > maxBytes {
		return 0, nil, ErrMemoryLimit
	}
	content = make([]byte, length)
	_, err = io.ReadFull(pipe, content)
	return header[0], content, err
}

// encode leaves <, > and & as they are, so that JSON inside a message arrives unchanged.
func encode(message any) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(message)
	return encoded.Bytes(), err
}

//go:build !windows && !darwin

package clipboard

import (
	"errors"
	"io"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"backlog-mcp/internal/safe"
)

// maxSize is the most that one X request carries, in bytes.
const maxSize = 250_000

// Write copies text. X keeps no clipboard itself, so a goroutine hands the text
// to whoever pastes, until something else is copied or the process ends.
func Write(text string) error {
	if len(text) > maxSize {
		return errors.New("the text is too long for the clipboard")
	}
	xgb.Logger.SetOutput(io.Discard) // it remarks that the display needs no password
	conn, err := xgb.NewConn()
	if err != nil {
		return err
	}
	owner := owner{conn: conn, text: text}
	if err := owner.claim(); err != nil {
		conn.Close()
		return err
	}
	safe.Go(owner.serve)
	return nil
}

type owner struct {
	conn                     *xgb.Conn
	text                     string
	clipboard, targets, utf8 xproto.Atom
}

func (o *owner) claim() error {
	for name, atom := range map[string]*xproto.Atom{"CLIPBOARD": &o.clipboard, "TARGETS": &o.targets, "UTF8_STRING": &o.utf8} {
		reply, err := xproto.InternAtom(o.conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		*atom = reply.Atom
	}
	window, err := xproto.NewWindowId(o.conn)
	if err != nil {
		return err
	}
	root := xproto.Setup(o.conn).DefaultScreen(o.conn).Root
	xproto.CreateWindow(o.conn, 0, window, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	return xproto.SetSelectionOwnerChecked(o.conn, window, o.clipboard, xproto.TimeCurrentTime).Check()
}

func (o *owner) serve() {
	for {
		event, err := o.conn.WaitForEvent()
		switch event := event.(type) {
		case xproto.SelectionRequestEvent:
			o.answer(event)
		case xproto.SelectionClearEvent:
			o.conn.Close()
			return
		case nil:
			if err == nil { // the display has gone
				return
			}
		}
	}
}

func (o *owner) answer(request xproto.SelectionRequestEvent) {
	reply := xproto.SelectionNotifyEvent{
		Time: request.Time, Requestor: request.Requestor, Selection: request.Selection, Target: request.Target, Property: request.Property,
	}
	put := func(kind xproto.Atom, bits byte, data []byte) {
		count := uint32(len(data) * 8 / int(bits))
		xproto.ChangeProperty(o.conn, xproto.PropModeReplace, request.Requestor, request.Property, kind, bits, count, data)
	}
	switch request.Target {
	case o.targets:
		offered := make([]byte, 8)
		xgb.Put32(offered, uint32(o.targets))
		xgb.Put32(offered[4:], uint32(o.utf8))
		put(xproto.AtomAtom, 32, offered)
	case o.utf8:
		put(o.utf8, 8, []byte(o.text))
	default:
		reply.Property = xproto.AtomNone
	}
	xproto.SendEvent(o.conn, false, request.Requestor, 0, string(reply.Bytes()))
}

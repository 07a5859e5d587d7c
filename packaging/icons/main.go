// Command icons writes a square PNG in the sizes and containers that the packages need.
package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"log"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/image/draw"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: icons SOURCE.png FOLDER")
	}
	if err := writeIcons(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func writeIcons(source, folder string) error {
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	original, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return err
	}
	pngs, files := map[int][]byte{}, map[string][]byte{}
	for _, size := range []int{16, 32, 48, 128, 256, 512} {
		scaled := image.NewNRGBA(image.Rect(0, 0, size, size))
		draw.CatmullRom.Scale(scaled, scaled.Rect, original, original.Bounds(), draw.Src, nil)
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, scaled); err != nil {
			return err
		}
		pngs[size], files[fmt.Sprintf("icon-%d.png", size)] = encoded.Bytes(), encoded.Bytes()
	}
	files["icon.ico"], files["icon.icns"] = windowsIcon(pngs), macIcon(pngs)
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func windowsIcon(pngs map[int][]byte) []byte {
	const headerBytes, entryBytes = 6, 16
	sizes := []int{16, 32, 48, 256}
	directory := []byte{0, 0, 1, 0, byte(len(sizes)), 0}
	var images []byte
	for _, size := range sizes {
		// Width and height (0 means 256), no palette, one plane, 32 bits.
		directory = append(directory, byte(size), byte(size), 0, 0, 1, 0, 32, 0)
		directory = binary.LittleEndian.AppendUint32(directory, uint32(len(pngs[size])))
		directory = binary.LittleEndian.AppendUint32(directory, uint32(headerBytes+entryBytes*len(sizes)+len(images)))
		images = append(images, pngs[size]...)
	}
	return append(directory, images...)
}

func macIcon(pngs map[int][]byte) []byte {
	chunk := func(kind string, content []byte) []byte {
		return append(binary.BigEndian.AppendUint32([]byte(kind), uint32(8+len(content))), content...)
	}
	return chunk("icns", slices.Concat(chunk("ic11", pngs[32]), chunk("ic07", pngs[128]), chunk("ic08", pngs[256]), chunk("ic09", pngs[512])))
}

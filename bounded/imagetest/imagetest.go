// Package imagetest makes the pictures with which each way in for an image is tried.
package imagetest

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"slices"
)

// Tiles is a picture of squares, whose levels repeat row by row. With an odd number of
// squares across, two levels make a chessboard.
func Tiles(width, height, side int, levels []byte) *image.Gray {
	picture, across := image.NewGray(image.Rect(0, 0, width, height)), (width+side-1)/side
	for i := 0; i < len(picture.Pix) && len(levels) > 0; i++ {
		picture.Pix[i] = levels[(i/width/side*across+i%width/side)%len(levels)]
	}
	return picture
}

// JPEG encodes a picture.
func JPEG(picture image.Image) []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, picture, nil) // a buffer takes any write
	return file.Bytes()
}

// PNG encodes a picture that is not empty.
func PNG(picture image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, picture)
	return file.Bytes()
}

// Files gives a sound JPEG and a sound PNG, and then files that are empty, cut short, or claim another size.
func Files() [][]byte {
	picture := Tiles(72, 96, 8, []byte{20, 230})
	j, p := JPEG(picture), PNG(picture)
	files := [][]byte{j, p, {}, []byte("text"), j[:3], j[:len(j)/2], p[:40], p[:len(p)/2], slices.Insert(slices.Clone(j), 2, 0)}
	for _, size := range []image.Point{{0, 0}, {1, 1}, {64, 0}, {64, 8192}, {65_000, 1}, {65_000, 65_000}} {
		j, p := slices.Clone(j), slices.Clone(p)
		binary.BigEndian.PutUint32(j[bytes.Index(j, []byte("\xff\xc0"))+5:], uint32(size.Y<<16|size.X))
		binary.BigEndian.PutUint64(p[16:], uint64(size.X)<<32|uint64(size.Y))
		binary.BigEndian.PutUint32(p[29:], crc32.ChecksumIEEE(p[12:29]))
		files = append(files, j, p)
	}
	return files
}

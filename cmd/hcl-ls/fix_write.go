package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"hcl-ls/diagnostics/fix"
	"hcl-ls/diagnostics/report"
)

// diskFile is the part of [os.File] that rewriting needs. Tests make it fail.
type diskFile interface {
	io.ReadCloser
	io.WriterAt
	Truncate(size int64) error
	Sync() error
}

// openInPlace opens the very file that a path leads to. Writing to it, unlike
// renaming another over it, keeps its owner, its mode and its links.
func openInPlace(path string) (diskFile, error) { return os.OpenFile(path, os.O_RDWR, 0) }

// openRewrite is a rewrite whose file is open.
type openRewrite struct {
	fix.Rewrite
	file diskFile
	// touched says that the file may differ from Before.
	touched bool
}

// writeAll writes every rewrite or none, since one fix may span files. If a
// step fails or ctx ends, it puts the old texts back.
func writeAll(ctx context.Context, rewrites []fix.Rewrite, open func(path string) (diskFile, error)) error {
	var all []*openRewrite
	for _, r := range rewrites {
		file, err := open(r.Before.Path)
		if err != nil {
			return fmt.Errorf("nothing is changed: %w", err)
		}
		// Sync has reported what Close could.
		defer func() { _ = file.Close() }()
		all = append(all, &openRewrite{Rewrite: r, file: file})
	}
	// Room is taken first and given up last, so that a full disk shows before any
	// text has changed, and the old texts always fit.
	steps := []func(*openRewrite) error{(*openRewrite).verify, (*openRewrite).grow, (*openRewrite).overwrite, (*openRewrite).shrink}
	for _, step := range steps {
		for _, r := range all {
			if ctx.Err() != nil {
				return undo(all, errors.New("interrupted"))
			}
			if err := step(r); err != nil {
				return undo(all, err)
			}
		}
	}
	return nil
}

func (r *openRewrite) verify() error {
	text, err := io.ReadAll(r.file)
	if err == nil && string(text) != r.Before.Text {
		return fmt.Errorf("%s is no longer as it was read", report.Relative(r.Before.Path))
	}
	return err
}

// padding returns the blank lines that make a text as long as the longer of the old and the new.
// They leave the file valid even if the process is killed between two steps.
func (r *openRewrite) padding(text string) string {
	return strings.Repeat("\n", max(len(r.Before.Text), len(r.After))-len(text))
}

func (r *openRewrite) grow() error { return r.write(r.padding(r.Before.Text), len(r.Before.Text)) }

func (r *openRewrite) overwrite() error { return r.write(r.After+r.padding(r.After), 0) }

func (r *openRewrite) shrink() error { return r.file.Truncate(int64(len(r.After))) }

// write waits for the disk, since some file systems report a lack of room only then.
func (r *openRewrite) write(text string, offset int) error {
	if text == "" {
		return nil
	}
	r.touched = true
	if _, err := r.file.WriteAt([]byte(text), int64(offset)); err != nil {
		return err
	}
	return r.file.Sync()
}

func (r *openRewrite) restore() error {
	if !r.touched {
		return nil
	}
	if err := r.file.Truncate(int64(len(r.Before.Text))); err != nil {
		return err
	}
	// A file that has only grown is whole again, and the disk may refuse any further write.
	if text, err := os.ReadFile(r.Before.Path); err == nil && string(text) == r.Before.Text {
		return nil
	}
	return r.write(r.Before.Text, 0)
}

// undo restores all files, and returns the error that tells the user where things stand.
func undo(all []*openRewrite, cause error) error {
	var damaged []string
	for _, r := range all {
		if r.restore() != nil {
			damaged = append(damaged, report.Relative(r.Before.Path))
		}
	}
	if len(damaged) > 0 {
		return fmt.Errorf("%w; the old text of %s could not be put back, so restore it from version control", cause, strings.Join(damaged, ", "))
	}
	return fmt.Errorf("nothing is changed: %w", cause)
}

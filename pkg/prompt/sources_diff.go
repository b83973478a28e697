package prompt

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"conch.example/conch.git/internal/ignore"
	"conch.example/conch.git/internal/oneline"
	"conch.example/conch.git/internal/paths"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/plan"
)

// diffNames are those of a diff's parts, which together can fill the default total.
var diffNames = []string{"changes.diff", "changes-2.diff", "changes-3.diff"}

// plainDiff makes git print the usual form, whatever the person's settings say,
// and run none of the programs that a repository may name.
var plainDiff = []string{"diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "--src-prefix=a/", "--dst-prefix=b/"}

// changes adds the diff since the merge base with Sources.Diff, and then the
// files that it touches. New files that git does not track yet are among those.
func (g *gatherer) changes(ctx context.Context) error {
	name := "the diff since " + g.Diff
	repo := &repository{ctx: ctx}
	top := strings.TrimSuffix(repo.git("rev-parse", "--show-toplevel"), "\n")
	repo.dir = filepath.FromSlash(top)
	base := strings.TrimSpace(repo.git("merge-base", "--end-of-options", g.Diff, "HEAD"))
	if repo.err != nil && top != "" {
		return &reading.InputError{Name: name, Err: repo.whyNoBase(g.Diff)}
	}
	tracked := repo.paths(append(plainDiff, "--name-only", "--no-renames", "-z", base)...)
	untracked := repo.paths("ls-files", "--others", "--exclude-standard", "-z")

	args := append(slices.Clip(plainDiff), "--find-renames", base, "--", ".")
	var files []string
	for i, rel := range append(tracked, untracked...) {
		path := filepath.Join(repo.dir, rel)
		shown, _ := g.namer.Locate(path)
		isNew, hidden := i >= len(tracked), strings.Contains("/"+strings.TrimPrefix(rel, ".github/"), "/.")
		if ignore.Filtered(g.Walk.Include, g.Walk.Exclude, shown) && !isNew {
			args = append(args, ":(exclude,literal)"+rel)
		}
		if _, err := os.Lstat(path); err == nil && (!isNew || !hidden || g.Walk.Hidden) {
			files = append(files, path)
		}
	}
	diff := withTableHeaders(repo.dir, repo.git(args...))
	switch {
	case repo.err != nil:
		return &reading.InputError{Name: name, Err: repo.err}
	case diff == "" && len(files) == 0:
		return &reading.InputError{Name: name, Listed: true, Err: reading.ErrEmpty}
	}
	for i, part := range splitDiff(diff) {
		g.named = append(g.named, Input{Name: diffNames[i], Open: reading.OpenBytes([]byte(part))})
	}
	root, err := paths.Resolve(repo.dir)
	if err != nil {
		return &reading.InputError{Name: name, Err: err}
	}
	return g.addListed(root, files, changedLines(repo.dir, diff))
}

// splitDiff parts a diff that is too long for one attachment between its files.
// Otherwise changes would be cut while the files around them had room.
func splitDiff(diff string) (parts []string) {
	const fileStart = "\ndiff --git "
	// Masks and escapes can make a part a little longer.
	size := max(int(plan.DefaultBudget.Each)*19/20, len(diff)/len(diffNames))
	for len(diff) > size && len(parts) < len(diffNames)-1 {
		end := strings.LastIndex(diff[:size], fileStart)
		if end < 0 {
			end = strings.Index(diff, fileStart)
		}
		if end < 0 {
			break
		}
		parts, diff = append(parts, diff[:end+1]), diff[end+1:]
	}
	if diff != "" {
		parts = append(parts, diff)
	}
	return parts
}

// repository runs git, and keeps the first failure.
type repository struct {
	ctx context.Context
	dir string
	err error
}

func (r *repository) git(args ...string) string {
	if r.err != nil {
		return ""
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(r.ctx, "git", append([]string{"-c", "core.quotepath=off", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir, cmd.Stderr = r.dir, &stderr
	out, err := cmd.Output()
	switch {
	case err == nil:
	case errors.Is(err, exec.ErrNotFound):
		r.err = errors.New("git is not installed")
	case stderr.Len() > 0:
		r.err = fmt.Errorf("git says: %s", oneline.Short(strings.TrimPrefix(stderr.String(), "fatal: "), 200))
	case args[0] == "merge-base":
		r.err = errors.New("it has no commit in common with HEAD")
	default:
		r.err = err
	}
	return string(out)
}

// whyNoBase adds to the failure to find a merge base what usually causes it in CI.
func (r *repository) whyNoBase(revision string) error {
	// Each question gets its own repository, since one keeps its first failure.
	ask := func(args ...string) string {
		return strings.TrimSpace((&repository{ctx: r.ctx, dir: r.dir}).git(args...))
	}
	exists := func(name string) bool { return ask("rev-parse", "--verify", "--quiet", "--end-of-options", name) != "" }
	switch remote := "origin/" + revision; {
	case !exists(revision) && exists(remote):
		return fmt.Errorf("there is no such branch here, but there is %s", remote)
	case strings.Contains(revision, ".."):
		base, _, _ := strings.Cut(revision, "..")
		return fmt.Errorf("it is a range, and only its base is wanted, which is %s", cmp.Or(base, "HEAD"))
	case ask("rev-parse", "--is-shallow-repository") == "true":
		return fmt.Errorf("%w; %w", r.err, reading.ErrShallow)
	}
	return r.err
}

func (r *repository) paths(args ...string) []string {
	return strings.FieldsFunc(r.git(args...), func(c rune) bool { return c == 0 })
}

// withTableHeaders puts a table's first line after each of its hunks' ranges, in
// place of the row that git repeats there. It tells the model what the columns
// are, and the masking which of them is secret.
func withTableHeaders(top, diff string) string {
	var out strings.Builder
	header := ""
	for line := range strings.Lines(diff) {
		if name, ok := strings.CutPrefix(line, "+++ "); ok {
			header = tableHeader(filepath.Join(top, strings.TrimPrefix(strings.TrimRight(name, "\t\n"), "b/")))
		}
		if ranges, _, ok := strings.Cut(line, " @@"); ok && header != "" && strings.HasPrefix(line, "@@ -") && !strings.Contains(ranges+",", "+1,") {
			line = ranges + " @@ " + header + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

// tableHeader returns the first line of a CSV or TSV file, or "".
func tableHeader(path string) string {
	if ext := strings.ToLower(filepath.Ext(path)); ext != ".csv" && ext != ".tsv" {
		return ""
	}
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	line, err := bufio.NewReader(f).ReadSlice('\n')
	if err != nil {
		return ""
	}
	return strings.Trim(string(line), "\ufeff\r\n")
}

// changedLines returns the first line of each hunk, by the path of its file.
func changedLines(top, diff string) map[string][]int64 {
	changed := map[string][]int64{}
	path := ""
	for line := range strings.Lines(diff) {
		if name, ok := strings.CutPrefix(line, "+++ b/"); ok {
			path = filepath.Join(top, strings.TrimRight(name, "\t\n"))
		}
		if !strings.HasPrefix(line, "@@ -") {
			continue
		}
		_, after, _ := strings.Cut(line, "+")
		digits, _, _ := strings.Cut(strings.ReplaceAll(after, ",", " "), " ")
		if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
			changed[path] = append(changed[path], n)
		}
	}
	return changed
}

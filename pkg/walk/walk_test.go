package walk_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/internal/filekind"
	"conch.example/conch.git/pkg/walk"
)

func ExampleMembers() {
	judge := walk.Members(walk.Options{}, func(path string) []byte {
		return map[string][]byte{".gitignore": []byte("dist/\n")}[path]
	})
	for _, path := range []string{"main.go", "dist/app.js", "deploy/prod.env"} {
		fmt.Printf("%+v\n", judge(path))
	}
	// Output:
	// {Path:main.go Reason: Detail:}
	// {Path:dist/ Reason:ignored Detail:.gitignore:1: dist/}
	// {Path:deploy/prod.env Reason:with credentials Detail:}
}

func write(t *testing.T, path, text string) {
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
		t.Fatal("can't write ", path)
	}
}

func attached(root string, opt walk.Options) (paths []string) {
	for e := range walk.Folder(root, opt) {
		if e.Reason == "" {
			paths = append(paths, e.Path)
		}
	}
	slices.Sort(paths)
	return paths
}

func TestAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CONCH_TEST_ALL") == "" {
		t.Skip("needs git")
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	write(t, home+"/git/ignore", "*.mine\n")
	git := func(dir string, args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	dirs := []string{"", "a/", "b/", "build/", "a/b/", "a/build/", "a/b/c/", "b/a b/"}
	files := []string{"x.go", "x.log", "keep.log", "x.mine", "[id].ts", "#note", ".dot", "UPPER.txt"}
	rules := []string{"*.log", "!keep.log", "build", "build/", "!build/", "/build", "/x.go", "b/", "b/*", "!b/c", "**/c", "a/**", "a/**/x.go",
		"*", "!*/", "!*.go", `\#note`, "#note", `\[id\].ts`, "[xk]*.lo?", "a b/", "x.go  ", "!x.mine", "x.log\r", ".*", "*.LOG", "Build/", "!KEEP.log", "upper.txt"}
	rng, compared := rand.New(rand.NewPCG(13, 14)), 0
	root := t.TempDir()
	git(root, "init", "-q")
	for _, dir := range dirs {
		for _, file := range files {
			write(t, filepath.Join(root, dir, file), "")
		}
	}
	for round := range 60 {
		// Some files are tracked, in each version of the index, and capitals count or don't.
		git(root, "read-tree", "--empty")
		for range round % 3 {
			git(root, "--literal-pathspecs", "add", "-f", []string{"-v", "-N"}[rng.IntN(2)], dirs[rng.IntN(len(dirs))]+files[rng.IntN(len(files))])
		}
		git(root, "update-index", "--index-version", []string{"3", "4"}[rng.IntN(2)])
		git(root, "config", "core.ignoreCase", fmt.Sprint(round%2 == 0))
		set := map[string]string{}
		for _, dir := range append([]string{".git/info/exclude"}, dirs...) {
			if dir != ".git/info/exclude" {
				dir += ".gitignore"
			}
			for range rng.IntN(4) * rng.IntN(2) {
				set[dir] += rules[rng.IntN(len(rules))] + "\n"
			}
			write(t, filepath.Join(root, dir), set[dir])
		}
		for _, from := range []string{"", "a", "a/b"} {
			dir := filepath.Join(root, from)
			want := strings.FieldsFunc(git(dir, "ls-files", "-zo", "--exclude-standard"), func(r rune) bool { return r == 0 })
			if len(want) == 0 && from != "" {
				continue // The folder may be ignored itself, and is then walked all the same.
			}
			want = append(want, strings.FieldsFunc(git(dir, "ls-files", "-z"), func(r rune) bool { return r == 0 })...)
			slices.Sort(want)
			if got := attached(dir, walk.Options{Hidden: true}); !slices.Equal(got, want) {
				t.Fatalf("from %q with %q\n got %q\nwant %q", from, set, got, want)
			}
			compared++
		}
	}
	if compared < 100 {
		t.Errorf("only %d walks were compared", compared)
	}
}

func TestLinkedWorkTreeAndNestedRepository(t *testing.T) {
	root := t.TempDir()
	for path, text := range map[string]string{
		"main/.git/info/exclude": "*.tmp\n", "main/.git/worktrees/w/commondir": "../..\n", "w/.git": "gitdir: ../main/.git/worktrees/w\n",
		"w/.gitignore": "*.log\n", "w/.conchignore": "*.csv\n", "w/a.tmp": "", "w/a.go": "", "w/inner/.git/HEAD": "", "w/inner/a.log": "",
		"w/inner/a.csv": "", "w/inner/.gitignore": "!*.csv\n",
	} {
		write(t, filepath.Join(root, path), text)
	}
	if got := fmt.Sprint(attached(root+"/w", walk.Options{})); got != "[a.go inner/a.log]" {
		t.Error(got)
	}
}

func TestCredentials(t *testing.T) {
	for want, paths := range map[bool]string{
		true: ".env sub/.ENV .env.local .env.production.bak prod.env .envrc id_rsa id_ed25519_work tls.key a.pem .aws/config .npmrc .git/config x.tfstate.backup " +
			"secrets.prod.yaml config/credentials.yml.enc app.env.local secrets/db run/secrets/prod/db.txt secrets.sh secrets.auto.tfvars",
		false: ".env.example id_rsa.pub env.go environment.yml credentials.go keys.ts id_rsa_test.go credentials/store.go config.json " +
			"secrets.py secrets.tf secrets.example.yaml app.env.sample vite.env.d.ts secrets/ secrets/store.go secrets/rotate.sh secrets/README.md " +
			"docs/secrets.md secrets/app/web/package.json .env.dist",
	} {
		for path := range strings.FieldsSeq(paths) {
			if filekind.IsCredential(path) != want {
				t.Errorf("filekind.IsCredential(%q) is not %v", path, want)
			}
		}
	}
}

func TestCopiesOfCredentials(t *testing.T) {
	for name, want := range map[string]bool{
		"Chrome Passwords (1).csv": true, "bitwarden_export_20260101.json": true,
		"credentials (1).json": true, "ci_accessKeys(2).csv": true, ".env copy": true, "secrets - Copy (2).yml": true, "#.env#": true,
		".env2": true, "id_rsa.txt": true, "prod.env.gz": true, ".config/gh/hosts.yml": true,
		"id_rsa.pub": false, ".env (1).example": false, "credentials (how to).md": false, ".envoy": false, "ansible/hosts.yml": false,
	} {
		if filekind.IsCredential(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

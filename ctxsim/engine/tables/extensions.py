"""The file extensions that Claude Code takes for text, and for binary data."""


def extensions(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


TEXT_EXTENSIONS = extensions(
    """md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx
    mjs cjs mts cts py pyi pyw rb erb rake go rs java kt kts scala gradle c cpp cc cxx h hpp hxx cs swift sh bash zsh
    fish ps1 bat cmd env ini cfg conf config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl
    pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile sbt lock log diff
    patch"""
)
BINARY_EXTENSIONS = extensions(
    """bin exe dll so dylib o a obj lib app msi deb rpm zip tar gz bz2 7z rar xz z tgz iso doc docx xls xlsx ppt pptx
    odt ods odp ttf otf woff woff2 eot pyc pyo class jar war ear node wasm rlib sqlite sqlite3 db mdb idx psd ai eps
    sketch fig xd blend 3ds max swf fla lockb dat data bmp ico tiff tif mp4 mov avi mkv webm wmv flv m4v mpeg mpg mp3
    wav ogg flac aac m4a wma aiff opus"""
)

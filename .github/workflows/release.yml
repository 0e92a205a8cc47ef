# Publishes a tag: the programs, the wheels, the npm package and the site. PyPI and npm must know
# this workflow as a trusted publisher.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86_64 }
          - { os: ubuntu-24.04-arm, name: linux-aarch64 }
          - { os: macos-latest, name: macos-aarch64 }
          - { os: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      NAME: outflank-${{ github.ref_name }}-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - run: scripts/build_release.sh "$NAME"
      - name: Start the program on an old system
        if: runner.os == 'Linux'
        run: docker run --rm --volume "$PWD/$NAME:/release" debian:10 /release/outflank bench
      - name: Pack it
        run: |
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "$NAME.zip" "$NAME"
          else
            tar czf "$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: ${{ env.NAME }}.*

  wheels:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86_64 }
          - { os: ubuntu-24.04-arm, name: linux-aarch64 }
          - { os: macos-latest, name: macos-aarch64 }
          - { os: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
          rust-toolchain: stable
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          python -c "import outflank; print(outflank.Engine().search('f5d6', depth=8))"
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.name }}
          path: dist/*.whl

  npm:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: scripts/build_site.sh
      # npm checks the package's origin against this field.
      - run: npm pkg set "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
        working-directory: target/web/npm
      - run: npm pack ./target/web/npm
      - uses: actions/upload-artifact@v7
        with:
          name: npm
          path: "*.tgz"

  publish:
    needs: [build, wheels, npm]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
      - run: mkdir dist && mv ./*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm publish ./*.tgz

  site:
    needs: publish
    permissions:
      contents: read
      pages: write
      id-token: write
    uses: ./.github/workflows/pages.yml

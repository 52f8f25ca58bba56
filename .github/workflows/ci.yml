name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          components: clippy, rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: cargo xtask test

  determinism:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          targets: aarch64-unknown-linux-gnu, wasm32-unknown-unknown, x86_64-pc-windows-gnu
      - uses: Swatinem/rust-cache@v2
      - run: sudo apt-get update && sudo apt-get install -y gcc-aarch64-linux-gnu qemu-user gcc-mingw-w64-x86-64 wine
      - run: cargo xtask determinism
      - run: cargo xtask fuzz --seconds 30

  libraries:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A library needs the glibc that it was linked against, so these are built in an old system's container.
          - { target: linux-x86_64, os: ubuntu-latest, container: "rust:1-bullseye", triples: x86_64-unknown-linux-gnu }
          - target: linux-arm64
            os: ubuntu-24.04-arm
            container: rust:1-bullseye
            triples: aarch64-unknown-linux-gnu
          - { target: windows, os: windows-latest, triples: x86_64-pc-windows-msvc }
          - { target: macos, os: macos-latest, triples: "aarch64-apple-darwin, x86_64-apple-darwin" }
          - { target: ios, os: macos-latest, triples: aarch64-apple-ios }
          - target: android
            os: ubuntu-latest
            triples: aarch64-linux-android, armv7-linux-androideabi, x86_64-linux-android
          - { target: web, os: ubuntu-latest, triples: wasm32-unknown-emscripten }
    name: libraries (${{ matrix.target }})
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          targets: ${{ matrix.triples }}
          components: rust-src
      # The version that Godot's official templates are built with.
      - uses: mymindstorm/setup-emsdk@v14
        if: matrix.target == 'web'
        with:
          version: 4.0.20
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.target }}
      - run: cargo xtask build --release --with-editor --target ${{ matrix.target }}
      - name: Check for 16 KB pages
        if: matrix.target == 'android'
        run: |
          alignments=$(readelf -lW addons/foothold/bin/*.so | awk '$1 == "LOAD" { print $NF }' | sort -u)
          test "$alignments" = 0x4000
      - uses: actions/upload-artifact@v4
        with:
          name: libraries-${{ matrix.target }}
          path: addons/foothold/bin
          if-no-files-found: error

  package:
    needs: libraries
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/download-artifact@v4
        with:
          pattern: libraries-*
          merge-multiple: true
          path: target/libraries
      - run: cargo xtask package --libraries target/libraries
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: target/dist/*.zip
          if-no-files-found: error

  check-package:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/download-artifact@v4
        with:
          name: package
          path: target/dist
      - run: cargo xtask check-package

  android:
    needs: package
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/download-artifact@v4
        with:
          name: package
          path: target/dist
      - run: unzip -o target/dist/*.zip
      - run: bash .github/export-apk.sh target/example.apk
      - name: Let the emulator use KVM
        run: sudo chmod a+rw /dev/kvm
      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: 34
          arch: x86_64
          script: bash .github/start-apk.sh target/example.apk
      - uses: actions/upload-artifact@v4
        with:
          name: example-apk
          path: target/example.apk

  web:
    needs: package
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/download-artifact@v4
        with:
          name: package
          path: target/dist
      - run: unzip -o target/dist/*.zip
      - run: |
          template=web_dlink_nothreads_debug.zip
          cargo xtask check-web --no-build "$(bash .github/fetch-templates.sh $template)/$template"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: web-screenshots
          path: target/web-check/*.png

  release:
    if: github.ref_type == 'tag'
    needs: [test, determinism, check-package, android, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: package
      # The zip is named after the version in Cargo.toml, so this fails if the tag says another.
      - run: gh release create "$GITHUB_REF_NAME" "foothold-${GITHUB_REF_NAME#v}.zip" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

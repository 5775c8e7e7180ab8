{ stdenv, fetchurl, pkg-config, openssl, zstd, release, withTls ? true, withZstd ? false }:
let
  optional = wanted: item: if wanted then [ item ] else [ ];
  flag = wanted: name: "--${if wanted then "enable" else "disable"}-${name}";
in
stdenv.mkDerivation {
  pname = "gauge";
  inherit (release) version;
  src = fetchurl {
    url = "https://gauge.example/gauge-${release.version}.tar.gz";
    inherit (release) hash;
  };
  nativeBuildInputs = [ pkg-config ];
  buildInputs = optional withTls openssl ++ optional withZstd zstd;
  configureFlags = [ (flag withTls "tls") (flag withZstd "zstd") ];
  doCheck = stdenv.buildPlatform.system == stdenv.hostPlatform.system;
  meta.description = "Reads tide gauges";
}

#!/bin/sh
# usage: credentials.sh FOLDER [HOST]
# Makes a self-signed certificate for HOST and loopback, its key, and a token, unless they exist.
set -eu
umask 077
mkdir -p "$1"
cd "$1"
host=${2:-localhost}
case $host in
  *[!0-9.]*) name=DNS:$host ;;
  *) name=IP:$host ;;
esac
[ -s tls.crt ] || openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 825 \
  -subj /CN=splatlight -addext "subjectAltName=$name,DNS:localhost,IP:127.0.0.1" \
  -keyout tls.key -out tls.crt
[ -s token ] || openssl rand -hex 32 >token

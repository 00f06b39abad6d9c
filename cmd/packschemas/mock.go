package main

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// A mock is the providers' only endpoint, and their proxy. It tells them who
// they are, refuses almost all else, and forwards nothing.
type mock struct {
	server   *httptest.Server
	refusals atomic.Int64
	// The providers trust root, which is in rootFile. key is that of every certificate.
	key      *ecdsa.PrivateKey
	root     *x509.Certificate
	rootFile string
}

func startMock() (*mock, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	root := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "probe"},
		NotAfter:              time.Now().AddDate(0, 0, 1),
		IsCA:                  true,
		BasicConstraintsValid: true,
	}
	der, err := x509.CreateCertificate(rand.Reader, root, root, key.Public(), key)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "packschemas*.pem")
	if err != nil {
		return nil, err
	}
	writeErr := pem.Encode(file, &pem.Block{Type: "CERTIFICATE", Bytes: der})
	closeErr := file.Close()
	if err := errors.Join(writeErr, closeErr); err != nil {
		return nil, err
	}
	m := &mock{key: key, root: root, rootFile: file.Name()}
	m.server = httptest.NewServer(m)
	return m, nil
}

func (m *mock) close() {
	m.server.Close()
	os.Remove(m.rootFile)
}

func (m *mock) address() *net.TCPAddr { return m.server.Listener.Addr().(*net.TCPAddr) }

// expand puts the mock's address in place of $URL, $HOST and $PORT.
func (m *mock) expand(text string) string {
	return strings.NewReplacer("$URL", m.server.URL, "$HOST", m.address().IP.String(), "$PORT", strconv.Itoa(m.address().Port)).Replace(text)
}

// accessKey finds the key that signed a request to AWS. The targets use an account number as their key.
var accessKey = regexp.MustCompile(`Credential=(\d+)/`)

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	key := accessKey.FindStringSubmatch(r.Header.Get("Authorization"))
	switch {
	case r.Method == http.MethodConnect:
		m.refusals.Add(1)
		m.refuseInTunnel(w)
	case key != nil && r.FormValue("Action") == "GetCallerIdentity":
		partition := "aws"
		if strings.Contains(r.Header.Get("Authorization"), "/us-gov-") {
			partition = "aws-us-gov"
		}
		fmt.Fprintf(w, `<GetCallerIdentityResponse><GetCallerIdentityResult><Account>%s</Account>`+
			`<Arn>arn:%s:iam::%[1]s:user/probe</Arn></GetCallerIdentityResult></GetCallerIdentityResponse>`, key[1], partition)
	case r.Header.Get("X-Amz-Target") == "DynamoDB_20120810.DescribeTable":
		// Each plan of an update asks for the table's indexes, only to check the attributes.
		fmt.Fprint(w, `{"Table":{}}`)
	case r.URL.Path == "/token":
		// Azure's provider reads its identity from the token's claims, and checks no signature.
		claims := fmt.Appendf(nil, `{"oid":%q,"tid":%[1]q,"appid":%[1]q}`, r.FormValue("client_id"))
		fmt.Fprintf(w, `{"access_token":"e30.%s.x","token_type":"Bearer","expires_in":"86400"}`,
			base64.RawURLEncoding.EncodeToString(claims))
	default:
		m.refusals.Add(1)
		http.Error(w, "the probe is offline", http.StatusBadRequest)
	}
}

// refuseInTunnel answers an HTTPS request itself. Providers give up at a status
// of 400, but retry a refused tunnel for many minutes.
func (m *mock) refuseInTunnel(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n")
	tunnel := tls.Server(conn, &tls.Config{GetCertificate: m.certificate})
	defer tunnel.Close()
	if r, err := http.ReadRequest(bufio.NewReader(tunnel)); err == nil {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(tunnel, "HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
	}
}

// certificate makes one for whatever host the provider takes the mock for.
func (m *mock) certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	leaf := &x509.Certificate{DNSNames: []string{hello.ServerName}, NotAfter: m.root.NotAfter}
	der, err := x509.CreateCertificate(rand.Reader, leaf, m.root, m.key.Public(), m.key)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: m.key}, err
}

// environment has none of the maintainer's credentials or settings, which could
// reach a real account or pass for defaults.
func (m *mock) environment(home string) []string {
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + home,
		"CHECKPOINT_DISABLE=1",
		// The probe asks one question at a time, and these save the providers much work.
		"GOGC=400",
		"GOMAXPROCS=1",
		"HTTP_PROXY=" + m.server.URL,
		"HTTPS_PROXY=" + m.server.URL,
		"SSL_CERT_FILE=" + m.rootFile,
		"AWS_ENDPOINT_URL=" + m.server.URL,
		"AWS_EC2_METADATA_DISABLED=true",
		"GCE_METADATA_HOST=" + m.address().String(),
		"ARM_PROVIDER_ENHANCED_VALIDATION=false",
	}
}

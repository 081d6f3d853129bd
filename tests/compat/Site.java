import jakarta.servlet.http.*;
import java.io.IOException;
import java.net.URI;
import java.net.http.*;
import java.nio.file.*;
import java.util.stream.IntStream;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Serves a servlet from Tomcat, on loopback only, to the JDK's HTTP client. */
public class Site {
    public static class Reverser extends HttpServlet {
        private static final long serialVersionUID = 1;

        @Override
        protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
            response.getWriter().print(new StringBuilder(request.getReader().readLine()).reverse());
        }
    }

    public static void main(String[] arguments) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("base");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", Path.of("").toAbsolutePath().toString());
        Tomcat.addServlet(context, "reverser", new Reverser()).addMapping("/reverse");
        tomcat.start();

        String site = "http://127.0.0.1:" + tomcat.getConnector().getLocalPort();
        HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
        var replies = IntStream.range(0, 60).mapToObj(i -> client.sendAsync(
                HttpRequest.newBuilder(URI.create(site + (i % 20 == 0 ? "/absent" : "/reverse")))
                        .POST(HttpRequest.BodyPublishers.ofString(("request " + i).repeat(i + 1))).build(),
                HttpResponse.BodyHandlers.ofString())).toList();
        for (var reply : replies)
            System.out.println(reply.get().statusCode() + " " + reply.get().body().hashCode());
        tomcat.stop();
        tomcat.destroy();
    }
}

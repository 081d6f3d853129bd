import java.sql.*;
import org.sqlite.Function;

/** SQLite, through its JNI library, with a function in Java that the C code calls back. */
public class Database {
    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement statement = connection.createStatement()) {
            Function.create(connection, "roman", new Function() {
                @Override
                protected void xFunc() throws SQLException { result("Ⅰ".repeat(value_int(0) % 4 + 1)); }
            });
            statement.execute("CREATE TABLE cells (number INTEGER PRIMARY KEY, root REAL, data BLOB)");
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO cells VALUES (?, ?, ?)")) {
                for (int i = 0; i < 20_000; i++) {
                    insert.setInt(1, i);
                    insert.setDouble(2, Math.sqrt(i));
                    insert.setBytes(3, new byte[i % 999]);
                    insert.execute();
                }
            }
            ResultSet rows = statement.executeQuery("SELECT roman(number), SUM(root), SUM(LENGTH(data)) FROM cells GROUP BY 1");
            while (rows.next())
                System.out.println(rows.getString(1).length() + " " + rows.getDouble(2) + " " + rows.getLong(3));
            try {
                statement.execute("INSERT INTO cells VALUES (1, 0, NULL)");
            } catch (SQLException e) {
                System.out.println(e);
            }
        }
    }
}

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** One thread's connection to the shop's database. It prepares each statement once. */
final class Session {
    /** No pause, however long, may make a transaction time out. */
    private static final String URL = "jdbc:h2:mem:shop;LOCK_TIMEOUT=3600000;DB_CLOSE_ON_EXIT=FALSE";

    private final Connection connection = DriverManager.getConnection(URL);
    private final Map<String, PreparedStatement> statements = new HashMap<>();

    Session() throws SQLException {
        connection.setAutoCommit(false);
    }

    void update(String sql, Object... values) throws SQLException {
        prepare(sql, values).executeUpdate();
    }

    void query(Checksum checksum, String sql, Object... values) throws SQLException {
        try (ResultSet rows = prepare(sql, values).executeQuery()) {
            int columns = rows.getMetaData().getColumnCount();
            while (rows.next())
                for (int column = 1; column <= columns; column++)
                    checksum.add(String.valueOf(rows.getString(column)));
        }
    }

    void commit() throws SQLException {
        connection.commit();
    }

    void rollback() throws SQLException {
        connection.rollback();
    }

    private PreparedStatement prepare(String sql, Object[] values) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < values.length; i++)
            statement.setObject(i + 1, values[i]);
        return statement;
    }
}
